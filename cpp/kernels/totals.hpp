// From tables of counts to a finished histogram. Doubles hold every count exactly.
#pragma once

#include "simd/vector.hpp"

namespace lbpkit::LBPKIT_TARGET {

// The copies of a table never add up to 2^31, and signed numbers convert faster.
inline void add_counts(const uint32_t* __restrict counts, size_t bins, int copy_count, bool first,
                       double* __restrict totals) {
  with_constant<1, 4, kMaxCopies>(copy_count, [=](auto copies) {
    for (size_t bin = 0; bin < bins; ++bin) {
      uint32_t count = 0;
      for (int copy = 0; copy < copies; ++copy) count += counts[bin * copies + copy];
      totals[bin] = (first ? 0.0 : totals[bin]) + double(int32_t(count));
    }
  });
}

// The weighted sum of normalised planes, all of which count the same pixels. NaN if there are none.
inline void mix_totals(const double* __restrict totals, size_t bins, size_t planes,
                       const double* weights, float* __restrict out) {
  size_t bin = 0;
  Vec<double> partial(0);
  for (; bin + kLanes<double> <= bins; bin += kLanes<double>) partial += load(totals + bin);
  double pixels = xsimd::reduce_add(partial);
  for (; bin < bins; ++bin) pixels += totals[bin];

  with_constant<1, 2, 3>(int(planes), [&](auto count) {
    double shares[count];
    for (int plane = 0; plane < count; ++plane) shares[plane] = weights[plane] / pixels;
    for (size_t i = 0; i < bins; ++i) {
      double sum = totals[i] * shares[0];
      for (int plane = 1; plane < count; ++plane) sum += totals[plane * bins + i] * shares[plane];
      out[i] = float(sum);
    }
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
