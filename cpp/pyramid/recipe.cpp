#include "pyramid/recipe.hpp"

#include "core/parallel.hpp"
#include "simd/table.hpp"

namespace lbpkit {
namespace {

constexpr double kNanosecondsPerPixel = 4;
constexpr uint64_t kLeastMean = 32;  // so that a flat image's noise is not blown up
constexpr int kSources = kChannels * kRings;

int source_of(const Digit& digit) { return digit.channel * kRings + digit.ring; }

// The joints of one octave.
class OctaveJob {
 public:
  OctaveJob(const Recipe& recipe, int number, const Octave& octave, int threads)
      : octave_(octave),
        tolerance_(recipe.tolerance),
        groups_(std::min<size_t>(
            threads_for(kNanosecondsPerPixel * double(octave.rows * octave.columns), threads),
            octave.bands())),
        map_values_(round_up(octave.band_rows() * octave.pitch + kRunSlack, kRunSlack)) {
    for (const Joint& joint : recipe.joints) {
      if (joint.octave != number) continue;
      const Rect window = window_of(joint.window);
      const int copies = 16 * ptrdiff_t(joint.targets.size()) <= window.area() ? 4 : 1;
      tables_.push_back({&joint, window, copies, counters_, {}});
      counters_ += joint.targets.size() * copies;
      for (const Digit& digit : joint.digits) {
        if (digit.field != kValue) wanted_[source_of(digit)][digit.field] = true;
        if (digit.kind == DigitKind::ratio) wanted_[digit.ring][kContrast] = true;
        tables_.back().digits.push_back(options_of(digit));
      }
    }
  }

  void add_to(double* out) const {
    const Workspace<OctaveJob> counts(groups_ * counters_ * sizeof(uint32_t), Content::zeros);
    for_each_band([&](size_t group, const Rect& band, uint16_t* scratch) {
      count(band, scratch, counts.data<uint32_t>() + group * counters_);
    });
    for (const Table& table : tables_) {
      const std::vector<uint32_t>& targets = table.joint->targets;
      const Workspace<Table> memory(targets.size() * sizeof(double));
      double* totals = memory.data<double>();
      for (size_t group = 0; group < groups_; ++group) {
        kernels().add_counts(counts.data<uint32_t>() + group * counters_ + table.start,
                             targets.size(), table.copies, group == 0, totals);
      }
      const double share = 1 / double(table.window.area());
      for (size_t bin = 0; bin < targets.size(); ++bin) out[targets[bin]] += totals[bin] * share;
    }
  }

 private:
  struct Table {
    const Joint* joint;
    Rect window;
    int copies;
    size_t start;
    std::vector<DigitOptions> digits;
  };

  // Within a margin, where the repeated edge would show most. It is never empty.
  Rect window_of(const std::array<int, 4>& twelfths) const {
    const ptrdiff_t margin = std::min<ptrdiff_t>(std::min(octave_.rows, octave_.columns) / 8, 3);
    const Rect inner = Rect{0, 0, octave_.rows, octave_.columns}.grown(-margin);
    const ptrdiff_t top = inner.rows * twelfths[0] / 12, left = inner.columns * twelfths[2] / 12;
    return {margin + top, margin + left, ceil_divide<ptrdiff_t>(inner.rows * twelfths[1], 12) - top,
            ceil_divide<ptrdiff_t>(inner.columns * twelfths[3], 12) - left};
  }

  template <class Body>
  void for_each_band(Body body) const {
    parallel_for(groups_, int(groups_), [&](size_t group) {
      const Workspace<Joint> scratch((kSources * kValue + 1) * map_values_ * sizeof(uint16_t));
      const size_t bands = octave_.bands();
      for (size_t index = group * bands / groups_; index < (group + 1) * bands / groups_; ++index) {
        checkpoint();
        body(group, octave_.band(index), scratch.data<uint16_t>());
      }
    });
  }

  Block part_of(uint16_t* map, const Rect& band, const Rect& window) const {
    const Rect part = window.within(band);
    const ptrdiff_t start = part.rows ? (part.top - band.top) * octave_.pitch + part.left : 0;
    return {reinterpret_cast<uint8_t*>(map + start), part.rows, part.columns, 2 * octave_.pitch};
  }

  uint64_t mean_of(const Digit& digit) {
    uint64_t& mean = means_[source_of(digit)][digit.field == kValue];
    if (mean) return mean;
    const Rect window = window_of({0, 12, 0, 12});
    std::vector<uint64_t> sums(groups_);
    for_each_band([&](size_t group, const Rect& band, uint16_t* scratch) {
      uint16_t* map =
          digit.field == kValue ? octave_.row(digit.channel, digit.ring, band.top) : scratch;
      if (digit.field != kValue) {
        kernels().ring_maps(octave_.run(digit.channel, digit.ring, band), kRingOf[digit.ring], 0,
                            {map, nullptr, nullptr, nullptr, nullptr, nullptr});
      }
      sums[group] += kernels().sum_block(part_of(map, band, window));
    });
    for (const uint64_t sum : sums) mean += sum;
    return mean = std::max(mean / window.area(), kLeastMean);
  }

  DigitOptions options_of(const Digit& digit) {
    DigitOptions options{digit.kind, digit.radix, {}};
    const bool is_ratio = digit.kind == DigitKind::ratio;
    const uint64_t scale = digit.relative ? mean_of(digit) : is_ratio ? 1 << 15 : 256;
    for (size_t e = 0; e < digit.edges.size(); ++e) {
      options.edges[e] =
          uint16_t(std::min<uint64_t>(digit.edges[e] * scale / 256, is_ratio ? 65535 : 32767));
    }
    return options;
  }

  void count(const Rect& band, uint16_t* scratch, uint32_t* counts) const {
    uint16_t *maps[kSources][kValue + 1] = {}, *const indices = scratch;
    for (int source = 0; source < kSources; ++source) {
      const int channel = source / kRings, ring = source % kRings;
      uint16_t** map = maps[source];
      const uint16_t* const before = scratch;
      for (int field = 0; field < kValue; ++field) {
        if (wanted_[source][field]) map[field] = scratch += map_values_;
      }
      if (scratch == before) continue;
      kernels().ring_maps(octave_.run(channel, ring, band), kRingOf[ring], tolerance_,
                          {map[0], map[1], map[2], map[3], map[4], map[5]});
    }
    const ptrdiff_t length = octave_.run(0, 0, band).length;
    for (const Table& table : tables_) {
      const Block counted = part_of(indices, band, table.window);
      for (size_t d = 0; counted.rows && d < table.digits.size(); ++d) {
        const Digit& digit = table.joint->digits[d];
        const uint16_t* map = digit.field == kValue
                                  ? octave_.row(digit.channel, digit.ring, band.top)
                                  : maps[source_of(digit)][digit.field];
        kernels().append_digit(map, maps[digit.ring][kContrast], length, table.digits[d], d == 0,
                               indices);
      }
      kernels().count_indices(counted, table.copies, counts + table.start);
    }
  }

  const Octave& octave_;
  int16_t tolerance_;
  size_t groups_, counters_ = 0;
  ptrdiff_t map_values_;
  std::vector<Table> tables_;
  bool wanted_[kSources][kValue] = {};
  uint64_t means_[kSources][2] = {};
};

}  // namespace

void write_pyramid_histograms(const Recipe& recipe, const Images& image, const Levels& levels,
                              int white, int threads, double* out) {
  const bool colour = image.first.colour;
  threads = threads_for(kNanosecondsPerPixel * double(image.bounds().area()), threads);
  int last = 0;
  for (const Joint& joint : recipe.joints) last = std::max(last, joint.octave);

  // Octaves take turns in two parts of one block.
  const auto size_of = [&](int number, uint16_t* memory) {
    return Octave(std::max<ptrdiff_t>(image.first.rows >> number, 1),
                  std::max<ptrdiff_t>(image.first.columns >> number, 1), memory);
  };
  const size_t later = size_of(1, nullptr).values(kChannels * kRings);
  const size_t first = std::max(size_of(0, nullptr).values(kChannels + kRings - 1), later);
  const Workspace<Recipe> memory((first + later) * sizeof(uint16_t));
  const auto octave_of = [&](int number) {
    return size_of(number, memory.data<uint16_t>() + number % 2 * first);
  };

  octave_of(0).load(image, levels, white, threads);
  for (int number = 0; number <= last; ++number) {
    const Octave octave = octave_of(number);
    for (int channel = 0; channel < (number ? kChannels : 1); ++channel) {
      if (channel && !colour) {
        octave.fill(channel, kPyramidWhite / 2);
        continue;
      }
      if (number) octave.halve(octave_of(number - 1), channel, channel == 0 || number > 1, threads);
      for (int ring = 1; ring < kRings; ++ring) octave.smooth(channel, ring);
    }
    OctaveJob(recipe, number, octave, threads).add_to(out);
  }
}

}  // namespace lbpkit
