// Maps the raw codes in the plane kRawCodes, whichever sampler made them, and counts or stores
// them.
#pragma once

#include "kernels/circle_samples.hpp"

namespace lbpkit::LBPKIT_TARGET {

template <class Word>
LBPKIT_INLINE Vec<Word> count_ones(Vec<Word> bits) {
  constexpr Word kAll = Word(-1);
  bits -= (bits >> 1) & Word(kAll / 3);
  bits = (bits & Word(kAll / 5)) + ((bits >> 2) & Word(kAll / 5));
  bits = (bits + (bits >> 4)) & Word(kAll / 17);
  if constexpr (sizeof(Word) == 4) bits += bits >> 16;
  return (bits + (bits >> 8)) & Word(63);
}

template <class Word>
LBPKIT_INLINE Vec<Word> mapped(Vec<Word> code, int count, Mapping mapping, int uniformity) {
  using Words = Vec<Word>;
  if (mapping == Mapping::raw) return code;
  const Words all(Word((uint64_t(1) << count) - 1)), points{Word(count)}, zero(0), one(1);
  const auto turned = [&](Words bits)
                          LBPKIT_LAMBDA { return ((bits + bits) | (bits >> (count - 1))) & all; };
  if (mapping == Mapping::ri) {
    Words least = code;
    for (int turn = 1; turn < count; ++turn) least = xsimd::min(least, code = turned(code));
    return least;
  }
  // Each run of ones has one start, and makes two changes.
  const Words ones = count_ones(code), starts = code & ~turned(code);
  const Mask<Word> one_run = (starts & (starts - one)) == zero;
  if (mapping == Mapping::riut) {
    const Words most_runs{Word(uniformity / 2)};
    return xsimd::select(
        uniformity / 2 == 1 ? one_run : xsimd::max(count_ones(starts), most_runs) == most_runs,
        ones, points + one);
  }
  // scikit-image's numbering: by the count of ones, then by how far the run's start is from bit 0.
  const Words turns = xsimd::select((starts >> 1) == zero, zero, points - count_ones(starts - one));
  const Words index = xsimd::select(ones == zero, zero, (ones - one) * points + turns + one);
  return xsimd::select(one_run, index, Words(Word(count * (count - 1) + 2)));
}

template <class Word>
void map_words(const Tile& tile, int count, const PatternOptions options, const Codes& out) {
  constexpr ptrdiff_t kStep = kLanes<Word>;
  Word* const raw = circle_plane<Word>(tile, kRawCodes);
  const uint16_t* const variance_bins = circle_plane<uint16_t>(tile, kVarianceBins);
  const ptrdiff_t length = tile.length;
  if (options.lookup) {
    for (ptrdiff_t i = 0; i < length; ++i) raw[i] = options.lookup[raw[i]];
  }

  const bool converts = options.map_bytes != 0 && options.map_bytes != sizeof(Word);
  Word* const words = circle_plane<Word>(tile, kMappedCodes);
  sweep<kStep, 1, Word>(tile, converts ? Codes{words, nullptr, 1} : out,
                        [&](ptrdiff_t i, const auto& write, auto count_part) LBPKIT_LAMBDA {
                          Vec<Word> code = mapped(load(raw + i), count,
                                                  options.lookup ? Mapping::raw : options.mapping,
                                                  options.uniformity);
                          if (options.variance_bins)
                            code = code * Word(options.variance_bins) +
                                   Vec<Word>::load_unaligned(variance_bins + i);
                          write(i, code);
                          count_part(0);
                        });

  const auto convert = [&](auto* __restrict to) {
    for (ptrdiff_t i = 0; i < length; ++i) to[i] = std::remove_reference_t<decltype(*to)>(words[i]);
  };
  if (converts && options.map_bytes == 1) convert(static_cast<uint8_t*>(out.values));
  if (converts && options.map_bytes == 2) convert(static_cast<uint16_t*>(out.values));
  if (converts && options.map_bytes == 8) convert(static_cast<double*>(out.values));
}

inline void circle_mappings(const Tile& tile, int count, const PatternOptions& options,
                            const Codes& out) {
  options.word_bytes == 2 ? map_words<uint16_t>(tile, count, options, out)
                          : map_words<uint32_t>(tile, count, options, out);
}

}  // namespace lbpkit::LBPKIT_TARGET
