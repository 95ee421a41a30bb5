// The grey level itself as the code, for a histogram of levels.
#pragma once

#include "kernels/sweep.hpp"

namespace lbpkit::LBPKIT_TARGET {

inline void level_codes(const Tile& tile, uint16_t top, const Codes& out) {
  with_level(tile.level_bytes, [&](auto level) {
    const auto* levels = static_cast<const decltype(level)*>(tile.levels);
    constexpr ptrdiff_t kHalf = kLanes<uint16_t>;
    const Vec<uint16_t> highest(top);
    sweep<2 * kHalf, 1, uint16_t>(
        tile, out, [&](ptrdiff_t i, const auto& write, auto count) LBPKIT_LAMBDA {
          write(i, xsimd::min(load_widened(levels + i), highest));
          write(i + kHalf, xsimd::min(load_widened(levels + i + kHalf), highest));
          count(0);
        });
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
