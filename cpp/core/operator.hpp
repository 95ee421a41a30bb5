// A texture operator: what the map and histogram drivers need to know about a kernel.
#pragma once

#include <functional>
#include <vector>

#include "core/levels.hpp"

namespace lbpkit {

// One code for each pixel.
struct Plane {
  std::function<void(const Tile&, const Codes&)> kernel;
  int channel = kGrey;  // or the one channel of a colour image that it reads
  // In place of a kernel, for a map whose codes lie in the tile's own planes: says where.
  std::function<const void*(const Tile&)> view = nullptr;
};

struct Operator {
  std::vector<Plane> planes;
  ptrdiff_t margin = 0;
  size_t code_bytes = 0;
  size_t bins = 0;            // every code is below this; 0 if the codes are not for counting
  size_t scratch_bytes = 0;   // for each pixel of a tile
  double nanoseconds = 0;     // roughly, for a pixel of one plane; it sets the number of threads
  bool reads_values = false;  // as float64, with zeros outside the image, and not levels

  double cost(double pixels) const { return pixels * nanoseconds * double(planes.size()); }
};

}  // namespace lbpkit
