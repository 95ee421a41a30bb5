// Reads a rectangle of the caller's pixels as levels.
#pragma once

#include <stdexcept>

#include "core/images.hpp"

namespace lbpkit {

constexpr int kGrey = -1;  // in place of a channel

struct ValueOutOfRange : std::invalid_argument {
  ValueOutOfRange() : std::invalid_argument("a pixel is NaN or outside data_range") {}
};

// Given `spare` room for the rectangle's levels, it reads a column-major image along its memory.
void load_levels(const Images& images, size_t image, const Rect& rect, int channel,
                 const Levels& levels, const LevelRows& to, uint8_t* spare = nullptr);

}  // namespace lbpkit
