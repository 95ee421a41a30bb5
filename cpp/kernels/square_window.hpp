// The eight neighbours of the square window, at scales 3, 5 and 7.
//
// A block mean is kept as its floor and its ceiling, each as narrow as a level. That loses nothing:
// for a whole number n, mean >= n is floor >= n, and mean <= n is ceiling <= n.
#pragma once

#include "kernels/sweep.hpp"
#include "simd/ops.hpp"

namespace lbpkit::LBPKIT_TARGET {

// Levels with the top bit flipped keep their order as signed numbers, which x86 compares fastest.
template <class Level>
LBPKIT_INLINE auto as_signed(Vec<Level> levels) {
  return as<std::make_signed_t<Level>>(levels ^ Level(1 << (8 * sizeof(Level) - 1)));
}

// floor(sum / Count), for a sum of at most Count + 1 levels.
template <int Count>
LBPKIT_INLINE Vec<uint16_t> quotient(Vec<uint16_t> sum) {
  return high_product(sum, Vec<uint16_t>(65536 / Count + 1));
}

template <int Count>
LBPKIT_INLINE Vec<int32_t> quotient(Vec<int32_t> sum) {
  // The factor is rounded up, so that an exact multiple does not land just below its quotient.
  constexpr float kFactor = 1.0f / Count * (1 + 0x1p-22f);
  return xsimd::to_int(xsimd::to_float(sum) * kFactor);
}

template <class Level, int Scale, bool WithCeilings>
class SquareWindow {
 public:
  using Signed = std::make_signed_t<Level>;

  LBPKIT_INLINE explicit SquareWindow(const Tile& tile)
      : levels_(static_cast<const Level*>(tile.levels)),
        pitch_(tile.pitch),
        floors_(scratch_plane<Signed>(tile, 0)),
        plane_items_(tile.plane_items) {}

  // Must come before neighbour(), at scales 5 and 7.
  LBPKIT_INLINE void make_means(ptrdiff_t length) const {
    const ptrdiff_t reach = (Scale == 5 ? pitch_ : 2 * pitch_) + 2;
    const ptrdiff_t end = length + 2 * pitch_ + 2;
    for (ptrdiff_t i = -(reach / kStep + 1) * kStep; i < end; i += kStep) average(i);
  }

  LBPKIT_INLINE Vec<Level> centre(ptrdiff_t i) const { return held(load(levels_ + i)); }

  // Row and Column are -1, 0 or 1.
  template <int Row, int Column, bool Ceiling>
  LBPKIT_INLINE Vec<Signed> neighbour(ptrdiff_t i) const {
    const Signed* means = floors_ + i + (Ceiling ? plane_items_ : 0);
    if constexpr (Scale == 3) {
      return as_signed(load(levels_ + i + Row * pitch_ + Column));
    } else if constexpr (Scale == 7) {
      return load(means + 2 * (Row * pitch_ + Column));
    } else if constexpr (Row == 0) {
      return load(means + 2 * plane_items_ + (Column < 0 ? -1 : 2));
    } else {
      return load(means + (Row < 0 ? -pitch_ : 2 * pitch_) + Column);
    }
  }

 private:
  using Sum = std::conditional_t<sizeof(Level) == 1, uint16_t, int32_t>;
  static constexpr ptrdiff_t kStep = kLanes<Level>;
  static constexpr int kBits = 8 * sizeof(Level);

  // Even and odd positions are summed apart, in lanes twice as wide, which needs no shuffle. Each
  // lane serves positions 0 and 1, and holds the four columns from -1 to 2.
  struct Columns {
    Vec<Sum> left, even, odd, right;

    LBPKIT_INLINE Columns operator+(const Columns& other) const {
      return {left + other.left, even + other.even, odd + other.odd, right + other.right};
    }
  };

  static LBPKIT_INLINE Columns columns(const Level* at) {
    using Pair = std::make_unsigned_t<Sum>;
    const Vec<Pair> first = as<Pair>(held(load(at - 1))), second = as<Pair>(held(load(at + 1)));
    const Vec<Pair> low(Level(-1));
    return {as<Sum>(first & low), as<Sum>(first >> kBits), as<Sum>(second & low),
            as<Sum>(second >> kBits)};
  }

  template <int Count>
  LBPKIT_INLINE void store_means(Signed* floors, Vec<Sum> even, Vec<Sum> odd) const {
    const auto divided = [](Vec<Sum> low, Vec<Sum> high) LBPKIT_LAMBDA {
      return as_signed(as<Level>(quotient<Count>(low) | (quotient<Count>(high) << kBits)));
    };
    store(floors, divided(even, odd));
    if constexpr (WithCeilings) {
      store(floors + plane_items_, divided(even + Sum(Count - 1), odd + Sum(Count - 1)));
    }
  }

  // Scale 7 keeps the 3x3 mean around i. Scale 5 keeps the 2x3 mean of i's row and the one above,
  // and in two further planes the 3x2 mean of i's column and the one to its left.
  LBPKIT_INLINE void average(ptrdiff_t i) const {
    const Columns two_rows = columns(levels_ + i - pitch_) + columns(levels_ + i);
    const Columns three_rows = two_rows + columns(levels_ + i + pitch_);
    const Columns& wide = Scale == 5 ? two_rows : three_rows;
    const Vec<Sum> middle = wide.even + wide.odd;
    store_means<Scale == 5 ? 6 : 9>(floors_ + i, middle + wide.left, middle + wide.right);
    if constexpr (Scale == 5) {
      store_means<6>(floors_ + i + 2 * plane_items_, three_rows.left + three_rows.even,
                     three_rows.even + three_rows.odd);
    }
  }

  const Level* levels_;
  ptrdiff_t pitch_;
  Signed* floors_;
  ptrdiff_t plane_items_;
};

inline void square_means(const Tile& tile, const SquareOptions& options) {
  with_level(tile.level_bytes, [&](auto level) {
    with_constant<5, 7>(options.scale, [&](auto scale) {
      with_constant<0, 1>(options.threshold > 0, [&](auto ternary) {
        SquareWindow<decltype(level), decltype(scale)::value, decltype(ternary)::value != 0>(tile)
            .make_means(tile.length);
      });
    });
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
