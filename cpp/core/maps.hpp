// The driver for code maps.
#pragma once

#include "core/tiles.hpp"

namespace lbpkit {

// Fills `out`, a contiguous array of shape (planes, images, rows, columns).
void write_maps(const Task& task, int threads, uint8_t* out);

}  // namespace lbpkit
