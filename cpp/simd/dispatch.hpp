// The choice of instruction set.
#pragma once

#include <string>
#include <vector>

namespace lbpkit {

// What this build and this CPU both have, fastest first.
std::vector<std::string> instruction_sets();

void use_instruction_set(const std::string& name);

}  // namespace lbpkit
