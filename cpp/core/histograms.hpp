// The driver for histograms.
#pragma once

#include "core/regions.hpp"
#include "core/tiles.hpp"

namespace lbpkit {

// One image's histograms may have this many bins in all, so that 32 bits can address its tables.
constexpr size_t kMaxBinsPerImage = size_t(1) << 30;
constexpr size_t kMaxMixedPlanes = 3;

// What the counts become.
struct HistogramForm {
  bool normalize;               // float32 that sums to 1, or int64 counts
  std::vector<double> weights;  // if given, the normalised planes are mixed into one

  size_t values(const Operator& op) const {
    return (weights.empty() ? op.planes.size() : 1) * op.bins;
  }
};

// Fills `out`, a contiguous array of shape (images, cells, rows, form.values()).
void write_histograms(const Task& task, const Regions& regions, const HistogramForm& form,
                      int threads, void* out);

}  // namespace lbpkit
