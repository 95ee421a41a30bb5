// Plans any flat footprint.
#pragma once

#include "morphology/plan.hpp"

namespace lbpkit {

// The extreme of the image and a shifted copy of it covers two of a footprint's offsets with one
// load. Each round takes the shift that pairs up the most offsets, and goes on with that plane in
// place of the image. Pairs may overlap, and offsets without a partner go straight to the last
// step. A disk is left with about one term for each corner of its outline, and a diamond with few.
// With a `spread`, the first plane is that of the square of side 2 * spread + 1.
std::vector<Step> steps_by_pairing(const Footprint& footprint, int spread);

}  // namespace lbpkit
