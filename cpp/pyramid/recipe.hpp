// Which joint histograms to take from the pyramid, and where their bins go.
#pragma once

#include <array>
#include <vector>

#include "pyramid/octave.hpp"

namespace lbpkit {

// In the order of RingMaps, and then the smoothed plane itself.
enum Field { kContrast, kSigns, kAbove, kBelow, kShape, kOrientedShape, kValue };

struct Digit {
  int channel, ring;
  Field field;
  DigitKind kind;
  uint16_t radix;
  std::vector<int> edges;  // in 256ths for a ratio, or of the map's mean if `relative`
  bool relative;
};

// Adds each bin's share of the window's pixels to the value at its target.
struct Joint {
  int octave;
  std::array<int, 4> window;  // top, bottom, left and right, in twelfths
  std::vector<Digit> digits;
  std::vector<uint32_t> targets;
};

struct Recipe {
  std::vector<Joint> joints;
  size_t values;
  int16_t tolerance;  // for kAbove and kBelow
};

// Fills `out`, which has recipe.values zeros.
void write_pyramid_histograms(const Recipe& recipe, const Images& image, const Levels& levels,
                              int white, int threads, double* out);

}  // namespace lbpkit
