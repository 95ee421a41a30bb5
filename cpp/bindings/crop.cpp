// The steps of the object crop that follow the top-hat.
#include <numeric>

#include "bindings/common.hpp"
#include "simd/table.hpp"

namespace lbpkit {
namespace {

// The lowest level that best splits the counted values into those up to it and those above.
ptrdiff_t otsu_threshold(const Packed<int64_t>& histogram) {
  const int64_t* const counts = histogram.data();
  const ptrdiff_t levels = histogram.size();
  double total = 0, total_sum = 0, below = 0, below_sum = 0, best = -1;
  for (ptrdiff_t level = 0; level < levels; ++level) {
    if (counts[level])
      total += double(counts[level]), total_sum += double(counts[level]) * double(level);
  }
  ptrdiff_t threshold = 0;
  for (ptrdiff_t level = 0; level < levels; ++level) {
    if (!counts[level]) continue;
    below += double(counts[level]), below_sum += double(counts[level]) * double(level);
    const double above = total - below,
                 gap = above ? (total_sum - below_sum) / above - below_sum / below : 0;
    // Splits that tie exactly must not be told apart by rounding.
    if (const double score = below * above * gap * gap; score > best * (1 + 1e-13)) {
      best = score, threshold = level;
    }
  }
  return threshold;
}

// What is left when each end gives up at most the share `trim` of the counts.
std::pair<size_t, size_t> trimmed(const std::vector<uint32_t>& counts, double trim) {
  const double allowed = std::accumulate(counts.begin(), counts.end(), 0.0) * trim + 1e-9;
  size_t start = 0, end = counts.size();
  for (double lost = 0; start < end && (lost += counts[start]) <= allowed;) ++start;
  for (double lost = 0; start < end && (lost += counts[end - 1]) <= allowed;) --end;
  return {start, end};
}

// The rows and the columns that hold the levels above `threshold`, but for some at each side.
auto box_above(const py::array& levels, int threshold, double trim) {
  const bool is_bytes = is_packed<uint8_t>(levels);
  require(levels.ndim() == 2 && (is_bytes || is_packed<uint16_t>(levels)),
          "the levels must be one contiguous image");
  const Block block{static_cast<uint8_t*>(const_cast<void*>(levels.data())), levels.shape(0),
                    levels.shape(1), levels.shape(1) * levels.itemsize()};
  const py::gil_scoped_release no_gil;
  std::vector<uint32_t> by_row(block.rows), by_column(block.columns);
  kernels().count_above(block, is_bytes ? 1 : 2, threshold, by_row.data(), by_column.data());
  return std::pair(trimmed(by_row, trim), trimmed(by_column, trim));
}

}  // namespace

void register_crop(py::module_& module) {
  module.def("otsu_threshold", otsu_threshold);
  module.def("box_above", box_above);
}

}  // namespace lbpkit
