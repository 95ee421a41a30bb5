// The operators of the square window.
#include "bindings/common.hpp"
#include "core/operator.hpp"
#include "simd/table.hpp"

namespace lbpkit {
namespace {

void add_scale(Operator& op, int scale) {
  require(scale == 3 || scale == 5 || scale == 7, "scale must be 3, 5 or 7");
  op.margin = std::max<ptrdiff_t>(op.margin, scale / 2);
}

// One plane for each scale and code. A threshold of 0 gives binary digits.
Operator square_operator(const std::vector<SquareCode>& codes, const std::vector<int>& scales,
                         int threshold, int offset) {
  require(!scales.empty() && scales.size() <= 3, "there must be one to three scales");
  Operator op;
  op.code_bytes = codes.front() == SquareCode::cross ? 1 : 2;
  op.scratch_bytes = 4 * sizeof(uint16_t);
  op.nanoseconds = 0.25;
  for (const int scale : scales) {
    add_scale(op, scale);
    for (const SquareCode code : codes) {
      const SquareOptions options{code, scale, threshold, offset};
      op.planes.push_back({[options](const Tile& tile, const Codes& out) {
        kernels().square_means(tile, options);
        kernels().square_codes(tile, options, out);
      }});
    }
  }
  return op;
}

// Ternary codes are symmetric about zero, and are shifted to start at bin 0.
Operator counting_operator(SquareCode code, const std::vector<int>& scales, int threshold,
                           int ternary_bins) {
  Operator op = square_operator({code}, scales, threshold, threshold > 0 ? ternary_bins / 2 : 0);
  op.bins = threshold > 0 ? ternary_bins : 256;
  return op;
}

Operator block_means_operator(int scale, double zero, double unit) {
  Operator op;
  add_scale(op, scale);
  op.code_bytes = sizeof(float);
  op.scratch_bytes = 3 * sizeof(float);
  op.nanoseconds = 0.2;
  for (int block = 0; block < 9; ++block) {
    op.planes.emplace_back().view = [options =
                                         MeanOptions{scale, block, zero, unit}](const Tile& tile) {
      return kernels().block_means(tile, options);
    };
  }
  return op;
}

}  // namespace

void register_square(py::module_& module) {
  module.def("rlbp_codes", [](int scale, int threshold) {
    return square_operator({SquareCode::ring}, {scale}, threshold, 0);
  });
  module.def("cross_corner_codes", [](int scale, int threshold) {
    return square_operator({SquareCode::cross, SquareCode::corner}, {scale}, threshold, 0);
  });
  module.def("rlbp_bins", [](int scale, int threshold) {
    return counting_operator(SquareCode::ring, {scale}, threshold, 511);
  });
  module.def("co_occurrence_bins", [](const std::vector<int>& scales, int threshold) {
    return counting_operator(SquareCode::joint, scales, threshold, 31 * 31);
  });
  module.def("block_means", block_means_operator);
}

}  // namespace lbpkit
