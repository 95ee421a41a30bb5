// The operators of the circle.
#include <array>
#include <cmath>
#include <memory>

#include "bindings/common.hpp"
#include "core/operator.hpp"
#include "simd/table.hpp"

namespace lbpkit {
namespace {

constexpr int kMaxRadius = 256;
constexpr size_t kMaxVarianceBins = 256;
constexpr int kMaxCountedRawPoints = 16;

struct Sampling {
  Circle circle;
  int margin;
};

// The weights depend only on the offset's size, so that mirrored points get mirrored weights.
CirclePoint point_at(double row, double column) {
  CirclePoint point{row, column, int(std::floor(row)), int(std::floor(column)), {}};
  const double fy = std::abs(row) - std::floor(std::abs(row)),
               fx = std::abs(column) - std::floor(std::abs(column));
  const int far_row = row > 0 || fy == 0, far_column = column > 0 || fx == 0;
  const auto fixed = [](double share) { return int(std::lround(std::ldexp(share, kWeightBits))); };
  const int both = point.weights[far_row][far_column] = fixed(fy * fx);
  const int down = point.weights[far_row][!far_column] = fixed(fy * (1 - fx));
  const int across = point.weights[!far_row][far_column] = fixed((1 - fy) * fx);
  point.weights[!far_row][!far_column] = (1 << kWeightBits) - both - down - across;
  return point;
}

Sampling make_sampling(const std::vector<std::array<double, 2>>& offsets, int margin) {
  require(!offsets.empty() && offsets.size() <= kMaxPoints && margin >= 1 && margin <= kMaxRadius,
          "the circle is out of range");
  Sampling sampling{{int(offsets.size()), {}}, margin};
  for (size_t k = 0; k < offsets.size(); ++k) {
    const auto [row, column] = offsets[k];
    require(std::abs(row) <= margin && std::abs(column) <= margin, "a point is outside the margin");
    sampling.circle.points[k] = point_at(row, column);
  }
  return sampling;
}

// Everything that an operator's planes point to.
struct Tables {
  Circle circle;
  std::vector<uint16_t> lookup;
  std::vector<double> edges;

  VarianceOptions variance() const { return {0, edges.data(), int(edges.size())}; }
};

double spread_per_variance(const Circle& circle) {
  return std::ldexp(circle.count * circle.count, 2 * kWeightBits);
}

std::shared_ptr<Tables> make_tables(const Sampling& sampling, std::vector<double> edges = {}) {
  require(edges.size() < kMaxVarianceBins, "there are too many edges");
  for (double& edge : edges) edge *= spread_per_variance(sampling.circle);
  return std::make_shared<Tables>(Tables{sampling.circle, {}, std::move(edges)});
}

Operator circle_operator(const Sampling& sampling, size_t code_bytes,
                         double nanoseconds_per_point) {
  Operator op;
  op.margin = sampling.margin;
  op.code_bytes = code_bytes;
  op.scratch_bytes = 4 * sizeof(uint32_t);
  op.nanoseconds = 0.2 + nanoseconds_per_point * sampling.circle.count;
  return op;
}

Mapping checked_mapping(int mapping) {
  require(mapping >= 0 && mapping <= int(Mapping::riut), "there is no such mapping");
  return Mapping(mapping);
}

// Numbers the codes that are their own smallest rotation, ascending. Returns how many there are.
size_t number_rotations(int count, std::vector<uint16_t>& lookup) {
  const uint32_t all = (1u << count) - 1;
  size_t bins = 0;
  for (uint32_t code = 0; code <= all; ++code) {
    uint32_t least = code;
    for (int turn = 1; turn < count; ++turn)
      least = std::min(least, (code << turn | code >> (count - turn)) & all);
    lookup.push_back(least == code ? uint16_t(bins++) : lookup[least]);
  }
  return bins;
}

Plane pattern_plane(std::shared_ptr<const Tables> tables, PatternOptions options, int channel) {
  return {[tables, options](const Tile& tile, const Codes& out) {
            if (options.variance_bins)
              kernels().circle_variance(tile, tables->circle, tables->variance(), nullptr);
            kernels().circle_bits(tile, tables->circle, options.word_bytes);
            kernels().circle_mappings(tile, tables->circle.count, options, out);
          },
          channel};
}

Operator lbp_codes(const Sampling& sampling, int mapping, int uniformity, size_t code_bytes) {
  const size_t word_bytes = sampling.circle.count > 16 ? 4 : 2;
  require(code_bytes == 1 || code_bytes == 2 || code_bytes == word_bytes,
          "the codes do not have this size");
  Operator op = circle_operator(sampling, code_bytes, 0.03);
  op.planes.push_back(pattern_plane(
      make_tables(sampling),
      {checked_mapping(mapping), uniformity, nullptr, word_bytes, code_bytes, 0}, kGrey));
  return op;
}

// With `edges`, in levels squared, each code is joined with the pixel's variance bin.
Operator lbp_bins(const Sampling& sampling, int mapping, int uniformity, bool by_channel,
                  const std::vector<double>& edges) {
  const size_t count = sampling.circle.count;
  const auto tables = make_tables(sampling, edges);
  PatternOptions options{checked_mapping(mapping),
                         uniformity,
                         nullptr,
                         0,
                         0,
                         edges.empty() ? 0 : int(edges.size() + 1)};
  size_t bins = options.mapping == Mapping::u2 ? count * (count - 1) + 3 : count + 2;
  if (options.mapping == Mapping::raw || options.mapping == Mapping::ri) {
    require(count <= kMaxCountedRawPoints, "there would be too many bins");
    bins = options.mapping == Mapping::raw ? size_t(1) << count
                                           : number_rotations(int(count), tables->lookup);
    options.lookup = tables->lookup.empty() ? nullptr : tables->lookup.data();
  }
  bins *= edges.size() + 1;
  options.word_bytes = count > 16 || bins > 65536 ? 4 : 2;
  Operator op = circle_operator(sampling, options.word_bytes, edges.empty() ? 0.03 : 0.1);
  op.bins = bins;
  for (int channel = 0; channel < (by_channel ? 3 : 1); ++channel) {
    op.planes.push_back(pattern_plane(tables, options, by_channel ? channel : kGrey));
  }
  return op;
}

// A map in `unit`s squared, or bins if there are `edges`.
Operator variance(const Sampling& sampling, double unit, const std::vector<double>& edges) {
  const auto tables = make_tables(sampling, edges);
  VarianceOptions options = tables->variance();
  options.scale = unit * unit / spread_per_variance(sampling.circle);
  Operator op = circle_operator(sampling, edges.empty() ? sizeof(float) : sizeof(uint16_t), 0.06);
  op.bins = edges.empty() ? 0 : edges.size() + 1;
  op.planes.push_back({[tables, options](const Tile& tile, const Codes& out) {
    kernels().circle_variance(tile, tables->circle, options, &out);
  }});
  return op;
}

// Without a mapping, the variance.
Operator skimage_lbp(const Sampling& sampling, std::optional<int> mapping) {
  Operator op = circle_operator(sampling, sizeof(double), 0.15);
  op.reads_values = true;
  const PatternOptions options{
      checked_mapping(mapping.value_or(0)), 2, nullptr, 4, sizeof(double), 0};
  op.planes.push_back(
      {[tables = make_tables(sampling), options, mapping](const Tile& tile, const Codes& out) {
        if (!mapping) return kernels().skimage_variance(tile, tables->circle, out);
        kernels().skimage_bits(tile, tables->circle);
        kernels().circle_mappings(tile, tables->circle.count, options, out);
      }});
  return op;
}

}  // namespace

void register_circle(py::module_& module) {
  module.attr("MAX_POINTS") = kMaxPoints;
  module.attr("MAX_RADIUS") = kMaxRadius;
  module.attr("MAX_VARIANCE_BINS") = kMaxVarianceBins;
  module.attr("MAX_COUNTED_RAW_POINTS") = kMaxCountedRawPoints;
  py::class_<Sampling>(module, "Sampling").def(py::init(&make_sampling));
  module.def("lbp_codes", lbp_codes);
  module.def("lbp_bins", lbp_bins);
  module.def("variance", variance);
  module.def("skimage_lbp", skimage_lbp);
}

}  // namespace lbpkit
