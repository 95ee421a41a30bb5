// Binary and ternary codes of the square window: RLBP, cross, corner, and cross joint with corner.
#pragma once

#include "kernels/square_window.hpp"

namespace lbpkit::LBPKIT_TARGET {

// Clockwise from the north-west.
enum Direction { kNW, kN, kNE, kE, kSE, kS, kSW, kW };
constexpr int kRowOf[] = {-1, -1, -1, 0, 1, 1, 1, 0};
constexpr int kColumnOf[] = {-1, 0, 1, 1, 1, 0, -1, -1};

// Compares one vector of centres with their neighbours.
template <class Level, int Scale, bool Ternary>
class SquareDigits {
 public:
  using Window = SquareWindow<Level, Scale, Ternary>;
  using Signed = typename Window::Signed;

  // The bounds saturate, and no neighbour lies strictly beyond a saturated bound.
  LBPKIT_INLINE SquareDigits(const Window& window, ptrdiff_t i, Vec<Level> tolerance)
      : window_(window),
        i_(i),
        upper_(as_signed(xsimd::sadd(window.centre(i), tolerance))),
        lower_(as_signed(Ternary ? xsimd::ssub(window.centre(i), tolerance) : window.centre(i))) {}

  // Four digits, weighted 1, 2, 4 and 8.
  template <Direction One, Direction Two, Direction Four, Direction Eight>
  LBPKIT_INLINE Vec<Signed> nibble() const {
    const Vec<Signed> sum = push<One>(push<Two>(push<Four>(push<Eight>(Vec<Signed>(0)))));
    return Ternary ? sum : sum + Signed(15);
  }

 private:
  // A binary digit is pushed as one less than it is.
  template <Direction Towards>
  LBPKIT_INLINE Vec<Signed> push(Vec<Signed> sum) const {
    constexpr int kRow = kRowOf[Towards], kColumn = kColumnOf[Towards];
    const Vec<Signed> floor = window_.template neighbour<kRow, kColumn, false>(i_);
    if constexpr (Ternary) {
      const Vec<Signed> ceiling = window_.template neighbour<kRow, kColumn, true>(i_);
      return step_where<-1>(lower_ > ceiling, step_where<1>(floor > upper_, sum + sum));
    } else {
      return step_where<-1>(lower_ > floor, sum + sum);
    }
  }

  const Window& window_;
  ptrdiff_t i_;
  Vec<Signed> upper_, lower_;
};

// Writes low + Factor * high + offset as 16-bit codes.
template <int Factor, class Signed>
LBPKIT_INLINE void write_joined(const CodeWriter<uint16_t>& write, ptrdiff_t i, Vec<Signed> low,
                                Vec<Signed> high, Vec<int16_t> offset) {
  if constexpr (sizeof(Signed) == 2) {
    write(i, as<uint16_t>(low + high * int16_t(Factor) + offset));
  } else {
    const auto [low0, low1] = xsimd::widen(low);
    const auto [high0, high1] = xsimd::widen(high);
    write_joined<Factor>(write, i, low0, high0, offset);
    write_joined<Factor>(write, i + kLanes<int16_t>, low1, high1, offset);
  }
}

template <class Level, int Scale, bool Ternary, SquareCode Kind>
void sweep_square(const Tile& tile, const SquareOptions& options, const Codes& out) {
  using Digits = SquareDigits<Level, Scale, Ternary>;
  const typename Digits::Window window(tile);
  const Vec<Level> tolerance(Level(options.threshold - 1));
  const Vec<int16_t> offset(int16_t(options.offset));
  int8_t* const nibbles = static_cast<int8_t*>(out.values);

  sweep<kLanes<Level>, 4, uint16_t>(
      tile, out, [&](ptrdiff_t i, const auto& write, auto count) LBPKIT_LAMBDA {
        count(0);
        const Digits digits(window, i, tolerance);
        constexpr bool kRing = Kind == SquareCode::ring;
        const auto high = kRing ? digits.template nibble<kSE, kS, kSW, kW>()
                                : digits.template nibble<kN, kE, kS, kW>();
        count(1);
        const auto low = kRing ? digits.template nibble<kNW, kN, kNE, kE>()
                               : digits.template nibble<kNW, kNE, kSE, kSW>();
        count(2);
        if constexpr (kRing || Kind == SquareCode::joint) {
          write_joined<Ternary && !kRing ? 31 : 16>(write, i, low, high, offset);
        } else {
          (Kind == SquareCode::cross ? high : low).store_unaligned(nibbles + i);
        }
        count(3);
      });
}

inline void square_codes(const Tile& tile, const SquareOptions& options, const Codes& out) {
  with_level(tile.level_bytes, [&](auto level) {
    with_constant<3, 5, 7>(options.scale, [&](auto scale) {
      with_constant<0, 1>(options.threshold > 0, [&](auto ternary) {
        with_constant<0, 1, 2, 3>(int(options.code), [&](auto kind) {
          sweep_square<decltype(level), decltype(scale)::value, decltype(ternary)::value != 0,
                       SquareCode(decltype(kind)::value)>(tile, options, out);
        });
      });
    });
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
