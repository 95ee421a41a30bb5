// What the distance kernel is handed.
#pragma once

#include "kernels/arguments.hpp"

namespace lbpkit {

// What is summed over a query's values q and a vector's x.
enum class DistanceTerm {
  squared_difference,
  root_of_squares,  // the same, with a square root for each part
  absolute_difference,
  least,
  chi2,
  js,
  log_ratio,  // x and the query are logarithms: exp(q) * (q - x)
};
constexpr int kDistanceTerms = 7;

// A compact vector is this header and then a byte for each value. The byte stands for
// low + byte * step, which is the value itself or else its signed square root.
struct CompactHeader {
  int64_t id;
  float low, step, error, bias;
};

// The other terms are inner products, and have ProductRows for their compact vectors.
static constexpr bool has_rooted_bytes(DistanceTerm term) {
  return term == DistanceTerm::absolute_difference || term == DistanceTerm::chi2 ||
         term == DistanceTerm::js;
}

constexpr int kRowsTogether = 4;        // they share each load of a query
constexpr ptrdiff_t kTileQueries = 64;  // which stay in cache
constexpr ptrdiff_t kProductTileRows = 128;
constexpr ptrdiff_t kProductOverrun = 128;  // bytes that may be read after the last row

struct DistanceRows {
  DistanceTerm term;
  const float* queries;
  const float* weights;  // exp(queries), for log_ratio
  ptrdiff_t query_count, query_stride;
  const uint8_t* rows;
  bool compact;
  ptrdiff_t count, row_stride;
  const ptrdiff_t* parts;
  ptrdiff_t part_count, out_stride;
};

// With x a compact vector, the estimate is own + bias - unit * (query . x) - step * step_slack, and
// the bound is sqrt(estimate + under_root * error^2) less the errors of x and of the query.
struct ProductTerms {
  float unit, sum, own, step_slack, under_root, error;
};

struct ProductRows {
  const int16_t* queries;  // each filled out with zeros to a whole number of vectors
  const ProductTerms* terms;
  ptrdiff_t query_count, query_stride;
  const uint8_t* rows;
  ptrdiff_t count, row_stride, out_stride;
};

}  // namespace lbpkit
