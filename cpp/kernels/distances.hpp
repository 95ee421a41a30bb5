// Distances from some queries to some vectors, whole or compact.
#pragma once

#include "kernels/distance_arguments.hpp"
#include "simd/ops.hpp"

namespace lbpkit::LBPKIT_TARGET {

constexpr int kQueriesTogether = kLanes<float> == 16 ? 4 : 2;  // as the registers allow

template <DistanceTerm Term>
LBPKIT_INLINE Vec<float> add_term(Vec<float> sum, Vec<float> q, Vec<float> x, Vec<float> weight) {
  const Vec<float> difference = q - x, tiny(0x1p-126f);
  if constexpr (Term == DistanceTerm::absolute_difference) return sum + xsimd::abs(difference);
  if constexpr (Term == DistanceTerm::least) return sum + xsimd::min(q, x);
  if constexpr (Term == DistanceTerm::log_ratio) return xsimd::fma(weight, difference, sum);
  if constexpr (Term == DistanceTerm::chi2) {
    return xsimd::fma(difference, difference / xsimd::max(q + x, tiny), sum);
  }
  if constexpr (Term == DistanceTerm::js) {
    const Vec<float> mean = xsimd::max((q + x) * 0.5f, tiny);
    return sum + (q * xsimd::log(xsimd::max(q / mean, tiny)) +
                  x * xsimd::log(xsimd::max(x / mean, tiny)));
  }
  return xsimd::fma(difference, difference, sum);
}

template <class T>
struct InPlace {
  const T* values;
};

// Fewer values than a vector holds, followed by zeros.
template <class T>
struct Padded {
  T values[kLanes<float>] = {};

  LBPKIT_INLINE Padded(const T* from, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; ++i) values[i] = from[i];
  }
};

// Every pair is summed in the same order, so that a distance does not depend on where it stands.
template <DistanceTerm Term, class Stored, int Queries>
LBPKIT_INLINE void distance_block(const DistanceRows& job, ptrdiff_t first_query,
                                  ptrdiff_t first_row, float* out) {
  constexpr bool kCompact = std::is_same_v<Stored, uint8_t>;
  constexpr ptrdiff_t kStep = kLanes<float>;
  const Stored* rows[kRowsTogether];
  CompactHeader headers[kRowsTogether] = {};
  for (int r = 0; r < kRowsTogether; ++r) {
    const uint8_t* bytes = job.rows + smaller(first_row + r, job.count - 1) * job.row_stride;
    if constexpr (kCompact) headers[r] = read<CompactHeader>(bytes);
    rows[r] = reinterpret_cast<const Stored*>(bytes + (kCompact ? sizeof(CompactHeader) : 0));
  }
  float lanes[kStep], totals[Queries][kRowsTogether] = {};
  for (int lane = 0; lane < kStep; ++lane) lanes[lane] = float(lane);

  for (ptrdiff_t part = 0, i = 0; part < job.part_count; ++part) {
    const ptrdiff_t end = i + job.parts[part];
    Vec<float> sums[Queries][kRowsTogether];
    for (auto& of_query : sums) {
      for (Vec<float>& sum : of_query) sum = Vec<float>(0);
    }
    // `from` gives the address to load for that of a value, and `kept` chooses the lanes.
    const auto add = [&](ptrdiff_t at, auto from, auto kept) LBPKIT_LAMBDA {
      LBPKIT_UNROLL
      for (int r = 0; r < kRowsTogether; ++r) {
        Vec<float> x;
        if constexpr (kCompact) {
          x = xsimd::fma(load_bytes_as_floats(from(rows[r] + at).values),
                         Vec<float>(headers[r].step), Vec<float>(headers[r].low));
          x *= xsimd::abs(x);
        } else {
          x = load(from(rows[r] + at).values);
        }
        LBPKIT_UNROLL
        for (int q = 0; q < Queries; ++q) {
          const ptrdiff_t place = (first_query + q) * job.query_stride + at;
          sums[q][r] = kept(add_term<Term>(sums[q][r], load(from(job.queries + place).values), x,
                                           load(from(job.weights + place).values)),
                            sums[q][r]);
        }
      }
    };
    const auto in_place = [](auto* values) LBPKIT_LAMBDA {
      return InPlace<std::decay_t<decltype(*values)>>{values};
    };
    for (; i + kStep <= end; i += kStep) {
      prefetch(uintptr_t(rows[0] + i * kRowsTogether) + 2 * kRowsTogether * job.row_stride);
      add(i, in_place, [](Vec<float> sum, Vec<float>) LBPKIT_LAMBDA { return sum; });
    }
    if (i < end) {
      const ptrdiff_t at = larger<ptrdiff_t>(end - kStep, 0);  // overlapping what came before
      const Mask<float> fresh = (load(lanes) >= float(i - at)) & (load(lanes) < float(end - at));
      const auto kept = [&](Vec<float> sum, Vec<float> before)
                            LBPKIT_LAMBDA { return xsimd::select(fresh, sum, before); };
      if (end >= kStep) {
        add(at, in_place, kept);
      } else {
        add(at, [&](auto* values) LBPKIT_LAMBDA { return Padded(values, end); }, kept);
      }
      i = end;
    }
    LBPKIT_UNROLL
    for (int q = 0; q < Queries; ++q) {
      float of_part[kRowsTogether];
      add_up(sums[q], of_part);
      for (int r = 0; r < kRowsTogether; ++r)
        totals[q][r] += Term == DistanceTerm::root_of_squares ? sqrtf(of_part[r]) : of_part[r];
    }
  }
  for (int q = 0; q < Queries; ++q) {
    for (int r = 0; r < kRowsTogether && first_row + r < job.count; ++r) {
      out[(first_query + q) * job.out_stride + first_row + r] = totals[q][r];
    }
  }
}

template <DistanceTerm Term, class Stored>
void distances_of(const DistanceRows job, float* out) {
  constexpr int kQueries = Term == DistanceTerm::js ? 1 : kQueriesTogether;
  for (ptrdiff_t row = 0; row < job.count; row += kRowsTogether) {
    ptrdiff_t query = 0;
    for (; kQueries > 1 && query + kQueries <= job.query_count; query += kQueries) {
      distance_block<Term, Stored, kQueries>(job, query, row, out);
    }
    if constexpr (kQueries > 2 && std::is_same_v<Stored, float>) {
      if (query + 2 <= job.query_count)
        distance_block<Term, Stored, 2>(job, query, row, out), query += 2;
    }
    for (; query < job.query_count; ++query) distance_block<Term, Stored, 1>(job, query, row, out);
  }
}

inline void distances(const DistanceRows& job, float* out) {
  with_constant<0, 1, 2, 3, 4, 5, 6>(int(job.term), [&](auto term) {
    constexpr DistanceTerm kTerm = DistanceTerm(decltype(term)::value);
    if constexpr (has_rooted_bytes(kTerm)) {
      if (job.compact) return distances_of<kTerm, uint8_t>(job, out);
    }
    distances_of<kTerm, float>(job, out);
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
