#include "simd/dispatch.hpp"

#include <atomic>
#include <stdexcept>
#include <xsimd/xsimd.hpp>

#include "simd/table.hpp"

#define LBPKIT_DECLARE_TABLE(target) \
  namespace target {                 \
  extern const KernelTable table;    \
  }

namespace lbpkit {

LBPKIT_DECLARE_TABLE(sse2)
LBPKIT_DECLARE_TABLE(avx2)
LBPKIT_DECLARE_TABLE(avx512)
LBPKIT_DECLARE_TABLE(neon)

namespace {

std::vector<const KernelTable*> usable_tables() {
#if XSIMD_WITH_NEON64
  return {&neon::table};
#else
  const auto cpu = xsimd::available_architectures();
  std::vector<const KernelTable*> tables;
  if (cpu.avx512f && cpu.avx512cd && cpu.avx512dq && cpu.avx512bw) tables.push_back(&avx512::table);
  if (cpu.fma3_avx2) tables.push_back(&avx2::table);
  tables.push_back(&sse2::table);
  return tables;
#endif
}

std::atomic<const KernelTable*> chosen{usable_tables().front()};

}  // namespace

const KernelTable& kernels() { return *chosen.load(std::memory_order_relaxed); }

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const KernelTable* table : usable_tables()) names.emplace_back(table->name);
  return names;
}

void use_instruction_set(const std::string& name) {
  std::string offered;
  for (const KernelTable* table : usable_tables()) {
    if (name == table->name) return chosen.store(table);
    offered += (offered.empty() ? "" : ", ") + std::string(table->name);
  }
  throw std::invalid_argument("instruction set '" + name + "' is not on offer; choose from " +
                              offered);
}

}  // namespace lbpkit
