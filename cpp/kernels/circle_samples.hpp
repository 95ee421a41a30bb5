// Exact bilinear samples on the circle, in fixed point.
#pragma once

#include "kernels/circle_arguments.hpp"
#include "kernels/sweep.hpp"

namespace lbpkit::LBPKIT_TARGET {

// The circle's scratch planes, each with room for four bytes a pixel.
enum CirclePlane { kSignedLevels, kRawCodes, kVarianceBins, kMappedCodes };

template <class T>
LBPKIT_INLINE T* circle_plane(const Tile& tile, CirclePlane plane) {
  return reinterpret_cast<T*>(scratch_plane<uint32_t>(tile, plane));
}

// One value for each of a step's positions, in lanes twice as wide as a level.
struct EvenAndOdd {
  Vec<int32_t> even, odd;
};

class CircleSamples {
 public:
  static constexpr ptrdiff_t kStep = kLanes<int16_t>;

  // Levels of either depth become signed 16-bit numbers, so that one kernel serves both.
  CircleSamples(const Tile& tile, const Circle& circle)
      : levels_(circle_plane<int16_t>(tile, kSignedLevels)) {
    ptrdiff_t reach = 0;
    for (int k = 0; k < circle.count; ++k) {
      const CirclePoint& point = circle.points[k];
      const ptrdiff_t offset = point.top * tile.pitch + point.left;
      points_[k] = {
          pair_of(point.weights[0][0], point.weights[0][1]),
          pair_of(point.weights[1][0], point.weights[1][1]), levels_ + offset,
          levels_ + offset + tile.pitch,
          point.weights[0][0] == 1 << kWeightBits && !point.weights[0][1] && !point.weights[1][0]};
      reach = larger(reach, larger(-offset, offset + tile.pitch + 1));
    }
    with_level(tile.level_bytes, [&](auto level) {
      const auto* from = static_cast<const decltype(level)*>(tile.levels);
      for (ptrdiff_t i = -(reach / kStep + 1) * kStep, end = tile.length + reach + kStep; i < end;
           i += kStep) {
        store(levels_ + i, as<int16_t>(load_widened(from + i) ^ uint16_t(0x8000)));
      }
    });
  }

  LBPKIT_INLINE Vec<int16_t> centre(ptrdiff_t i) const { return load(levels_ + i); }
  LBPKIT_INLINE bool is_pixel(int k) const { return points_[k].is_pixel; }
  LBPKIT_INLINE Vec<int16_t> pixel(int k, ptrdiff_t i) const { return load(points_[k].upper + i); }

  static LBPKIT_INLINE EvenAndOdd weighted(Vec<int16_t> levels) {
    return {pair_products(as<int32_t>(levels), pair_of(1 << kWeightBits, 0)),
            pair_products(as<int32_t>(levels), pair_of(0, 1 << kWeightBits))};
  }

  // A lane holds a pixel and its right-hand neighbour, which is just what one row's weights need.
  LBPKIT_INLINE EvenAndOdd interpolated(int k, ptrdiff_t i) const {
    const Point& point = points_[k];
    const auto at = [&](ptrdiff_t position) LBPKIT_LAMBDA {
      return pair_products(as<int32_t>(load(point.upper + position)), point.upper_weights) +
             pair_products(as<int32_t>(load(point.lower + position)), point.lower_weights);
    };
    return {at(i), at(i + 1)};
  }

  LBPKIT_INLINE EvenAndOdd sample(int k, ptrdiff_t i) const {
    return is_pixel(k) ? weighted(pixel(k, i)) : interpolated(k, i);
  }

 private:
  struct Point {
    Vec<int32_t> upper_weights, lower_weights;
    const int16_t *upper, *lower;
    bool is_pixel;
  };

  int16_t* levels_;
  Point points_[kMaxPoints];
};

}  // namespace lbpkit::LBPKIT_TARGET
