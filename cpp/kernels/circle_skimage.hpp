// The circle as scikit-image samples it, rounding and all, on a tile of float64 pixels. Its weights
// come from the absolute position, so they differ in the last bits from pixel to pixel.
#pragma once

#include "kernels/circle_samples.hpp"

namespace lbpkit::LBPKIT_TARGET {

// Calls pixels(i, centres, for_each_sample) for each vector of a row in turn.
template <class Pixels>
LBPKIT_INLINE void skimage_samples(const Tile& tile, const Circle& circle, Pixels pixels) {
  constexpr ptrdiff_t kStep = kLanes<double>;
  const double* const values = static_cast<const double*>(tile.levels);
  const ptrdiff_t pitch = tile.pitch, rows = (tile.length - 1) / pitch + 1,
                  columns = tile.length - (rows - 1) * pitch;
  struct Point {
    ptrdiff_t offset, down, across;  // to the floor corner, and from there to the ceiling
    double column, left, below, above;
  } points[kMaxPoints];
  double lanes[kStep];
  for (int lane = 0; lane < kStep; ++lane) lanes[lane] = double(tile.left + lane);
  const int count = circle.count;

  for (ptrdiff_t y = 0; y < rows; ++y) {
    const double row = double(tile.top + y);
    for (int k = 0; k < count; ++k) {
      const CirclePoint& point = circle.points[k];
      const double below = (row + point.row) - (row + point.top);
      points[k] = {point.top * pitch + point.left,
                   point.row != point.top ? pitch : 0,
                   point.column != point.left,
                   point.column,
                   double(point.left),
                   below,
                   1 - below};
    }
    for (ptrdiff_t x = 0; x < columns; x += kStep) {
      const double* const centres = values + y * pitch + x;
      const Vec<double> column = load(lanes) + double(x);
      pixels(y * pitch + x, load(centres), [&](auto each) LBPKIT_LAMBDA {
        for (int k = 0; k < count; ++k) {
          const Point& point = points[k];
          const double* corner = centres + point.offset;
          const Vec<double> first = load(corner);
          if (!point.down && !point.across) {
            each(k, first + first * 0.0);  // as there, an infinity times a zero weight is NaN
            continue;
          }
          const Vec<double> right = (column + point.column) - (column + point.left),
                            left = 1.0 - right;
          const Vec<double> top = left * first + right * load(corner + point.across);
          const Vec<double> bottom =
              left * load(corner + point.down) + right * load(corner + point.down + point.across);
          each(k, point.above * top + point.below * bottom);
        }
      });
    }
  }
}

// Leaves four-byte codes in the plane kRawCodes.
inline void skimage_bits(const Tile& tile, const Circle& circle) {
  uint32_t* const codes = circle_plane<uint32_t>(tile, kRawCodes);
  skimage_samples(tile, circle,
                  [&](ptrdiff_t i, Vec<double> centres, auto for_each_sample) LBPKIT_LAMBDA {
                    const Vec<double> zero(0);
                    Vec<double> code(0x1p52), bit(1);  // which leaves the sum in the low bits
                    for_each_sample([&](int, Vec<double> sample) LBPKIT_LAMBDA {
                      code += xsimd::select(sample - centres >= zero, bit, zero);
                      bit += bit;
                    });
                    uint64_t lanes[kLanes<double>];
                    store(lanes, as<uint64_t>(code));
                    for (int lane = 0; lane < kLanes<double>; ++lane)
                      codes[i + lane] = uint32_t(lanes[lane]);
                  });
}

inline void skimage_variance(const Tile& tile, const Circle& circle, const Codes& out) {
  double* const variances = static_cast<double*>(out.values);
  const Vec<double> count(circle.count), zero(0), nan(__builtin_nan("0"));
  skimage_samples(tile, circle, [&](ptrdiff_t i, Vec<double>, auto for_each_sample) LBPKIT_LAMBDA {
    Vec<double> sum = zero, squares = zero;
    for_each_sample([&](int, Vec<double> sample) LBPKIT_LAMBDA {
      sum += sample;
      squares += sample * sample;
    });
    const Vec<double> variance = (squares - sum * sum / count) / count;
    store(variances + i, xsimd::select(variance == zero, nan, variance));
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
