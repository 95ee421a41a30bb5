// Joins maps into one index for each pixel, digit by digit, and counts the indices.
#pragma once

#include "kernels/circle_mappings.hpp"
#include "kernels/pyramid_arguments.hpp"

namespace lbpkit::LBPKIT_TARGET {

// Every value is below 2^15. `other` is the map that a ratio is taken to.
inline void append_digit(const uint16_t* map, const uint16_t* other, ptrdiff_t length,
                         const DigitOptions& options, bool first, uint16_t* indices) {
  using Words = Vec<uint16_t>;
  const Words radix(first ? uint16_t(0) : options.radix);
  const int edge_count = options.radix - 1;
  with_constant<0, 1, 2, 3, 4>(int(options.kind), [&](auto kind) LBPKIT_LAMBDA {
    constexpr DigitKind kKind = DigitKind(decltype(kind)::value);
    for (ptrdiff_t i = 0; i < length; i += kLanes<uint16_t>) {
      Words digit = load(map + i);
      if constexpr (kKind == DigitKind::u2) digit = mapped(digit, 8, Mapping::u2, 2);
      if constexpr (kKind == DigitKind::riu2) digit = mapped(digit, 8, Mapping::riut, 2);
      if constexpr (kKind == DigitKind::edges || kKind == DigitKind::ratio) {
        Vec<int16_t> passed(0);
        for (int e = 0; e < edge_count; ++e) {
          Words edge(options.edges[e]);
          if constexpr (kKind == DigitKind::ratio) edge = high_product(load(other + i) << 1, edge);
          passed = step_where<1>(as<int16_t>(digit) > as<int16_t>(edge), passed);
        }
        digit = as<uint16_t>(passed);
      }
      store(indices + i, load(indices + i) * radix + digit);
    }
  });
}

// Neighbours take turns among four counters for each index, or else share one.
inline void count_indices(const Block& block, int copies, uint32_t* table) {
  with_constant<1, 4>(copies, [=](auto turns) {
    for (ptrdiff_t y = 0; y < block.rows; ++y) {
      const auto* row = reinterpret_cast<const uint16_t*>(block.data + y * block.row_stride);
      ptrdiff_t x = 0;
      for (const ptrdiff_t last = block.columns - 8; x <= last; x += 8) {
        LBPKIT_UNROLL
        for (int i = 0; i < 8; ++i) ++table[size_t(row[x + i]) * turns + i % turns];
      }
      for (; x < block.columns; ++x) ++table[size_t(row[x]) * turns];
    }
  });
}

inline uint64_t sum_block(const Block& block) {
  uint64_t total = 0;
  for (ptrdiff_t y = 0; y < block.rows; ++y) {
    const auto* row = reinterpret_cast<const uint16_t*>(block.data + y * block.row_stride);
    for (ptrdiff_t start = 0; start < block.columns; start += 65536) {
      uint32_t sum = 0;
      for (ptrdiff_t x = start, end = smaller(start + 65536, block.columns); x < end; ++x)
        sum += row[x];
      total += sum;
    }
  }
  return total;
}

}  // namespace lbpkit::LBPKIT_TARGET
