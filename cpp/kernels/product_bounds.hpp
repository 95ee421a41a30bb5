// Lower bounds on the distances that are inner products, from the bytes of compact vectors. In
// 16-bit integers, a vector unit does twice the work of a float matrix product.
#pragma once

#include "kernels/distances.hpp"
#include "simd/ops.hpp"

namespace lbpkit::LBPKIT_TARGET {

template <int Queries>
LBPKIT_INLINE void byte_products(const ProductRows& job, ptrdiff_t first_query, ptrdiff_t first_row,
                                 float* out) {
  const uint8_t* rows[kRowsTogether];
  Vec<int32_t> sums[Queries][kRowsTogether];
  for (int r = 0; r < kRowsTogether; ++r) {
    rows[r] =
        job.rows + smaller(first_row + r, job.count - 1) * job.row_stride + sizeof(CompactHeader);
    for (int q = 0; q < Queries; ++q) sums[q][r] = Vec<int32_t>(0);
  }
  const int16_t* const queries = job.queries + first_query * job.query_stride;
  for (ptrdiff_t i = 0; i < job.query_stride; i += kLanes<int16_t>) {
    if constexpr (Queries == 1) {
      for (ptrdiff_t line = 0; line < kRowsTogether * kLanes<int16_t>; line += 64)
        prefetch(uintptr_t(rows[0]) + i * kRowsTogether + line +
                 2 * kRowsTogether * job.row_stride);
    }
    LBPKIT_UNROLL
    for (int r = 0; r < kRowsTogether; ++r) {
      const Vec<int32_t> x = as<int32_t>(load_widened(rows[r] + i));
      LBPKIT_UNROLL
      for (int q = 0; q < Queries; ++q) {
        sums[q][r] = held(sums[q][r] +
                          pair_products(x, as<int32_t>(load(queries + q * job.query_stride + i))));
      }
    }
  }
  LBPKIT_UNROLL
  for (int q = 0; q < Queries; ++q) {
    int32_t totals[kRowsTogether];
    add_up(sums[q], totals);
    for (int r = 0; r < kRowsTogether; ++r)
      out[(first_query + q) * kProductTileRows + first_row + r] = float(totals[r]);
  }
}

inline void product_bounds(const ProductRows& arguments, float* __restrict out) {
  const ProductRows job = arguments;
  float products[kTileQueries * kProductTileRows];
  for (ptrdiff_t row = 0; row < job.count; row += kRowsTogether) {
    ptrdiff_t query = 0;
    for (; query + kQueriesTogether <= job.query_count; query += kQueriesTogether)
      byte_products<kQueriesTogether>(job, query, row, products);
    for (; query < job.query_count; ++query) byte_products<1>(job, query, row, products);
  }

  float low[kProductTileRows], step[kProductTileRows], error[kProductTileRows],
      bias[kProductTileRows];
  for (ptrdiff_t row = 0; row < job.count; ++row) {
    const CompactHeader header = read<CompactHeader>(job.rows + row * job.row_stride);
    low[row] = header.low, step[row] = header.step, error[row] = header.error,
    bias[row] = header.bias;
  }
  for (ptrdiff_t query = 0; query < job.query_count; ++query) {
    const ProductTerms terms = job.terms[query];
    const float* dot = products + query * kProductTileRows;
    for (ptrdiff_t r = 0; r < job.count; ++r) {
      const float stepped = step[r] * (dot[r] * terms.unit), offset = low[r] * terms.sum;
      const float size = fabsf(terms.own) + fabsf(bias[r]) + fabsf(stepped) + fabsf(offset);
      const float estimate =
          terms.own + bias[r] - stepped - offset - step[r] * terms.step_slack - size * 0x1p-20f;
      const float root = sqrtf(larger(estimate, 0.0f) + terms.under_root * error[r] * error[r]);
      out[query * job.out_stride + r] = larger(root - error[r] - terms.error, 0.0f);
    }
  }
}

}  // namespace lbpkit::LBPKIT_TARGET
