// A whole operation as a chain of planes, with how far each must run ahead of the output.
#pragma once

#include "kernels/morphology_arguments.hpp"
#include "morphology/plan.hpp"

namespace lbpkit {

enum class Operation { erode, dilate, opening, closing, white_tophat, black_tophat };
constexpr int kOperations = 6;

struct Node {
  Step step;  // its terms name nodes; node 0 reads the image and has none
  bool largest = false;
  // A stage's input stops at the image's edge, and is then whatever that stage ignores.
  enum class Outside { computed, highest, lowest } outside = Outside::computed;
  // The same, for the sides alone. Steps that only look up and down pass it on.
  Outside beside = Outside::computed;
  // The offsets from an output pixel at which this plane is read. It runs `bottom` rows ahead.
  int top = INT32_MAX, bottom = INT32_MIN, left = INT32_MAX, right = INT32_MIN;
  int history = 0;  // rows kept behind the newest
};

struct Program {
  Program(const Plan& plan, Operation operation);

  std::vector<Node> nodes;
  Finish finish;
  bool with_heights;
  bool can_read_bare;  // one short step, with the origin in its middle column
  size_t loads;
  size_t most_terms = 2;
};

}  // namespace lbpkit
