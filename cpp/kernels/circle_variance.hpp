// The variance of the circle's samples, as a float32 map or as the number of its bin.
#pragma once

#include "kernels/circle_samples.hpp"

namespace lbpkit::LBPKIT_TARGET {

// Four vectors of doubles hold one step: the even positions, then the odd ones.
struct Spreads {
  Vec<double> part[4];
};

// Samples are taken relative to the first, so a flat circle gives exactly 0 and little cancels. The
// sums are of whole numbers, and exact wherever no point is interpolated.
LBPKIT_INLINE Spreads circle_spreads(const CircleSamples& samples, int count, ptrdiff_t i) {
  const EvenAndOdd first = samples.sample(0, i);
  const Vec<double> zero(0);
  Spreads sums{{zero, zero, zero, zero}}, squares = sums;
  for (int k = 1; k < count; ++k) {
    const EvenAndOdd sample = samples.sample(k, i);
    const Vec<int32_t> even = sample.even - first.even, odd = sample.odd - first.odd;
    const Vec<double> values[] = {half_as_doubles<0>(even), half_as_doubles<1>(even),
                                  half_as_doubles<0>(odd), half_as_doubles<1>(odd)};
    for (int p = 0; p < 4; ++p) {
      sums.part[p] += values[p];
      squares.part[p] += values[p] * values[p];
    }
  }
  for (int p = 0; p < 4; ++p)
    squares.part[p] = squares.part[p] * double(count) - sums.part[p] * sums.part[p];
  return squares;
}

inline void variance_map(const Tile& tile, const Circle& circle, double scale,
                         float* __restrict out) {
  constexpr ptrdiff_t kStep = CircleSamples::kStep, kHalf = kStep / 2;
  const CircleSamples samples(tile, circle);
  for (ptrdiff_t i = 0, length = tile.length; i < length; i += kStep) {
    const Spreads spreads = circle_spreads(samples, circle.count, i);
    const Vec<float> even = as_floats(spreads.part[0] * scale, spreads.part[1] * scale);
    const Vec<float> odd = as_floats(spreads.part[2] * scale, spreads.part[3] * scale);
    store(out + i, xsimd::zip_lo(even, odd));
    store(out + i + kHalf, xsimd::zip_hi(even, odd));
  }
}

// Without `out`, bins are left in the plane kVarianceBins.
inline void circle_variance(const Tile& tile, const Circle& circle, const VarianceOptions& options,
                            const Codes* out) {
  if (options.edge_count == 0)
    return variance_map(tile, circle, options.scale, static_cast<float*>(out->values));
  const CircleSamples samples(tile, circle);
  const Codes plane{circle_plane<uint16_t>(tile, kVarianceBins), nullptr, 1};
  sweep<CircleSamples::kStep, 1, uint16_t>(
      tile, out ? *out : plane, [&](ptrdiff_t i, const auto& write, auto count) LBPKIT_LAMBDA {
        const Spreads spreads = circle_spreads(samples, circle.count, i);
        count(0);
        const Vec<double> zero(0), one(1);
        Spreads bins{{zero, zero, zero, zero}};
        for (int edge = 0; edge < options.edge_count; ++edge) {
          const Vec<double> at(options.edges[edge]);
          for (int p = 0; p < 4; ++p)
            bins.part[p] += xsimd::select(spreads.part[p] >= at, one, zero);
        }
        const Vec<int32_t> even = xsimd::to_int(as_floats(bins.part[0], bins.part[1]));
        const Vec<int32_t> odd = xsimd::to_int(as_floats(bins.part[2], bins.part[3]));
        write(i, as<uint16_t>(even | (odd << 16)));
      });
}

}  // namespace lbpkit::LBPKIT_TARGET
