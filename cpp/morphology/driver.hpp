// The driver for morphology: cuts images into pieces and shares them among threads.
#pragma once

#include "morphology/stream.hpp"

namespace lbpkit {

// The output must be the input itself, or not overlap it.
void write_morphology(const MorphologyJob& job, int threads);

}  // namespace lbpkit
