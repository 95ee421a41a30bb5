// The loop under every texture kernel: code a tile one vector at a time, counting on the way.
#pragma once

#include "simd/ops.hpp"

namespace lbpkit::LBPKIT_TARGET {

// The kernel's own plane number `index`, addressed like tile.levels.
template <class T>
LBPKIT_INLINE T* scratch_plane(const Tile& tile, int index) {
  return reinterpret_cast<T*>(tile.scratch) + index * tile.plane_items + tile.plane_origin;
}

// Stores codes, as the counters that they stand for if there are several for each bin.
template <class Code>
class CodeWriter {
 public:
  LBPKIT_INLINE explicit CodeWriter(const Codes& out)
      : codes_(static_cast<Code*>(out.values)), copies_(Code(out.copies)) {
    Code lanes[kLanes<Code>];
    for (int lane = 0; lane < kLanes<Code>; ++lane) lanes[lane] = Code(lane);
    turns_ = load(lanes) & Code(out.copies - 1);
  }

  LBPKIT_INLINE void operator()(ptrdiff_t i, Vec<Code> codes) const {
    store(codes_ + i, codes * copies_ + turns_);
  }

 private:
  Code* codes_;
  Vec<Code> copies_, turns_;
};

template <ptrdiff_t Count, class Code>
LBPKIT_INLINE void count_codes(const Code* counters, uint32_t* table) {
  using Pair = std::conditional_t<sizeof(Code) == 2, uint32_t, uint64_t>;  // one load for two
  LBPKIT_UNROLL
  for (ptrdiff_t i = 0; i < Count; i += 2) {
    const Pair pair = read<Pair>(counters + i);
    ++table[Code(pair)];
    ++table[pair >> 8 * sizeof(Code)];
  }
}

// `step(i, write, count)` codes the Step positions from i on, and calls count(part) once for each
// part below Parts, spread through its work. Counting needs the scalar units and coding the vector
// units, so the CPU runs them side by side. Counting trails, so that it never waits for a code.
template <ptrdiff_t Step, int Parts, class Code, class Coder>
LBPKIT_INLINE void sweep(const Tile& tile, const Codes& out, Coder step) {
  constexpr ptrdiff_t kLag = 128, kPart = Step / Parts;
  static_assert(kLag % Step == 0 && kPart % 2 == 0);
  const CodeWriter<Code> write(out);
  const Code* const counters = static_cast<Code*>(out.values);
  uint32_t* const table = out.table;
  const ptrdiff_t length = tile.length, first_counted = table ? kLag : length;

  ptrdiff_t i = 0;
  for (; i < length; i += Step) {
    step(i, write, [&](int part) LBPKIT_LAMBDA {
      if (i >= first_counted) count_codes<kPart>(counters + i - kLag + part * kPart, table);
    });
  }
  if (!table) return;
  for (i = larger<ptrdiff_t>(i - kLag, 0); i < length; ++i) ++table[counters[i]];
}

}  // namespace lbpkit::LBPKIT_TARGET
