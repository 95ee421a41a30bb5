// Distances between vectors, and the lowest of them.
#include <cmath>
#include <numeric>

#include "bindings/common.hpp"
#include "core/parallel.hpp"
#include "core/workspace.hpp"
#include "simd/table.hpp"

namespace lbpkit {
namespace {

using Floats = Packed<float>;
using Positions = Packed<int64_t>;

constexpr ptrdiff_t kTileBytes = 192 << 10;  // of rows, for one task

// Shape (queries, rows). Rows are float32, or the bytes of compact vectors.
Floats distances(int term, const Floats& queries, const py::array& rows,
                 const std::vector<ptrdiff_t>& parts, int threads) {
  const bool compact = is_packed<uint8_t>(rows);
  require(term >= 0 && term < kDistanceTerms && (!compact || has_rooted_bytes(DistanceTerm(term))),
          "there is no such term");
  require((compact || is_packed<float>(rows)) && rows.ndim() == 2 && queries.ndim() == 2,
          "queries and rows must be contiguous tables");
  const ptrdiff_t width = queries.shape(1), query_count = queries.shape(0),
                  row_count = rows.shape(0);
  require(width > 0 && rows.shape(1) == width + ptrdiff_t(compact ? sizeof(CompactHeader) : 0) &&
              std::all_of(parts.begin(), parts.end(),
                          [&](ptrdiff_t part) { return part > 0 && part <= width; }) &&
              std::accumulate(parts.begin(), parts.end(), ptrdiff_t(0)) == width,
          "queries, rows and parts must have one length");
  Floats out({query_count, row_count});
  float* const results = out.mutable_data();
  const float* const values = queries.data();
  const auto* const bytes = static_cast<const uint8_t*>(rows.data());
  const ptrdiff_t stride = rows.shape(1) * rows.itemsize();
  const py::gil_scoped_release no_gil;

  // A copy in which every query is aligned, followed by any weights.
  const bool weighted = DistanceTerm(term) == DistanceTerm::log_ratio;
  const ptrdiff_t pitch = round_up<ptrdiff_t>(width, kAlignment / sizeof(float));
  const Workspace<DistanceRows> memory((1 + weighted) * query_count * pitch * sizeof(float));
  float *const aligned = memory.data<float>(), *const weights =
                                                   aligned + weighted * query_count * pitch;
  for (ptrdiff_t q = 0; q < query_count; ++q) {
    std::copy_n(values + q * width, width, aligned + q * pitch);
    for (ptrdiff_t i = q * pitch; weighted && i < q * pitch + width; ++i)
      weights[i] = std::exp(aligned[i]);
  }
  const ptrdiff_t tile_rows = (kTileBytes / stride / 4 + 1) * 4,
                  tiles = ceil_divide(row_count, tile_rows);
  threads = threads_for(0.02 * double(query_count) * double(row_count) * double(width), threads);
  parallel_for(tiles * ceil_divide(query_count, kTileQueries), threads, [&](size_t index) {
    const ptrdiff_t first = index % tiles * tile_rows, first_query = index / tiles * kTileQueries;
    kernels().distances(
        {DistanceTerm(term), aligned + first_query * pitch, weights + first_query * pitch,
         std::min(kTileQueries, query_count - first_query), pitch, bytes + first * stride, compact,
         std::min(tile_rows, row_count - first), stride, parts.data(), ptrdiff_t(parts.size()),
         row_count},
        results + first_query * row_count + first);
  });
  return out;
}

// Shape (queries, records). Each row of `terms` is a ProductTerms.
Floats product_bounds(const Packed<int16_t>& queries, const Floats& terms,
                      const Packed<uint8_t>& records, int threads) {
  require(queries.ndim() == 2 && records.ndim() == 2 &&
              records.shape(1) == queries.shape(1) + ptrdiff_t(sizeof(CompactHeader)) &&
              size_t(terms.nbytes()) == queries.shape(0) * sizeof(ProductTerms),
          "queries, terms and records must fit one another");
  const ptrdiff_t query_count = queries.shape(0), width = queries.shape(1),
                  row_count = records.shape(0), stride = records.shape(1);
  Floats out({query_count, row_count});
  float* const results = out.mutable_data();
  const ptrdiff_t pitch = round_up<ptrdiff_t>(width, kAlignment / sizeof(int16_t));
  const Workspace<ProductRows> aligned(query_count * pitch * sizeof(int16_t), Content::zeros);
  for (ptrdiff_t q = 0; q < query_count; ++q) {
    std::copy_n(queries.data() + q * width, width, aligned.data<int16_t>() + q * pitch);
  }
  const auto* const all_terms = reinterpret_cast<const ProductTerms*>(terms.data());
  const uint8_t* const bytes = records.data();
  const py::gil_scoped_release no_gil;

  const ptrdiff_t tiles = ceil_divide(row_count, kProductTileRows);
  threads = threads_for(0.01 * double(query_count) * double(row_count) * double(width), threads);
  parallel_for(tiles * ceil_divide(query_count, kTileQueries), threads, [&](size_t index) {
    const ptrdiff_t first = index % tiles * kProductTileRows, query = index / tiles * kTileQueries;
    const ptrdiff_t count = std::min(kProductTileRows, row_count - first);
    const uint8_t* rows = bytes + first * stride;
    std::optional<Workspace<ProductTerms>> padded;
    if ((row_count - first - count) * stride < kProductOverrun) {
      padded.emplace(count * stride + kProductOverrun);
      rows = static_cast<uint8_t*>(std::memcpy(padded->data(), rows, count * stride));
    }
    kernels().product_bounds(
        {aligned.data<int16_t>() + query * pitch, all_terms + query,
         std::min(kTileQueries, query_count - query), pitch, rows, count, stride, row_count},
        results + query * row_count + first);
  });
  return out;
}

// Each row of `lowest` is a heap with its highest value first, beside the `positions` they came
// from. Scores that are lower take their places; the first score is at position `offset`.
void keep_lowest(const Floats& scores, int64_t offset, Floats& lowest, Positions& positions,
                 int threads) {
  require(scores.ndim() == 2 && lowest.ndim() == 2 && lowest.shape(0) == scores.shape(0) &&
              lowest.shape(1) > 0 && positions.size() == lowest.size(),
          "there must be a heap for each row of scores");
  const ptrdiff_t rows = scores.shape(0), count = scores.shape(1), size = lowest.shape(1);
  const float* const all_scores = scores.data();
  float* const all_lowest = lowest.mutable_data();
  int64_t* const all_positions = positions.mutable_data();
  const py::gil_scoped_release no_gil;
  parallel_for(rows, threads_for(0.2 * double(rows * count), threads), [&](size_t row) {
    const float* score = all_scores + row * count;
    float* heap = all_lowest + row * size;
    int64_t* places = all_positions + row * size;
    for (ptrdiff_t i = 0; i < count; ++i) {
      for (const float highest = heap[0]; i + 16 < count; i += 16) {
        int lower = 0;
        for (int j = 0; j < 16; ++j) lower += score[i + j] < highest;
        if (lower) break;
      }
      for (const ptrdiff_t end = std::min(i + 16, count - 1); i < end && !(score[i] < heap[0]);)
        ++i;
      if (!(score[i] < heap[0])) continue;
      ptrdiff_t at = 0;
      for (ptrdiff_t child = 1; child < size; at = child, child = 2 * at + 1) {
        child += child + 1 < size && heap[child + 1] > heap[child];
        if (!(heap[child] > score[i])) break;
        heap[at] = heap[child], places[at] = places[child];
      }
      heap[at] = score[i], places[at] = offset + i;
    }
  });
}

}  // namespace

void register_distances(py::module_& module) {
  module.def("distances", distances);
  module.def("product_bounds", product_bounds);
  module.def("keep_lowest", keep_lowest, py::arg(), py::arg(), py::arg().noconvert(),
             py::arg().noconvert(), py::arg());
}

}  // namespace lbpkit
