// Compiled once for each instruction set. Nothing here may instantiate a standard template or other
// shared inline function: the linker could keep this file's copy of it for every CPU.
#include "kernels/block_means.hpp"
#include "kernels/circle_bits.hpp"
#include "kernels/circle_mappings.hpp"
#include "kernels/circle_skimage.hpp"
#include "kernels/circle_variance.hpp"
#include "kernels/copies.hpp"
#include "kernels/distances.hpp"
#include "kernels/extremes.hpp"
#include "kernels/level_codes.hpp"
#include "kernels/levels.hpp"
#include "kernels/product_bounds.hpp"
#include "kernels/projections.hpp"
#include "kernels/pyramid_digits.hpp"
#include "kernels/pyramid_planes.hpp"
#include "kernels/pyramid_rings.hpp"
#include "kernels/shrink.hpp"
#include "kernels/square.hpp"
#include "kernels/totals.hpp"
#include "kernels/transpose.hpp"
#include "kernels/values.hpp"
#include "simd/table.hpp"

#define LBPKIT_QUOTE(name) #name
#define LBPKIT_NAME(name) LBPKIT_QUOTE(name)

#if XSIMD_WITH_AVX512BW
namespace lbpkit::avx2 {
extern const KernelTable table;
}
#endif

namespace lbpkit::LBPKIT_TARGET {

// Where counting is the limit, it overlaps better with 256-bit vectors: by a quarter on Zen 5.
static void fastest_square_codes(const Tile& tile, const SquareOptions& options, const Codes& out) {
#if XSIMD_WITH_AVX512BW
  if (out.table) return avx2::table.square_codes(tile, options, out);
#endif
  square_codes(tile, options, out);
}

extern const KernelTable table;
const KernelTable table = {
    LBPKIT_NAME(LBPKIT_TARGET),  //
    load_levels,
    copy_block,
    transpose,
    add_counts,
    mix_totals,
    add_weighted_row,
    shrink_row,
    square_means,
    fastest_square_codes,
    block_means,
    circle_bits,
    circle_mappings,
    circle_variance,
    skimage_bits,
    skimage_variance,
    level_codes,
    read_values,
    write_values,
    fill_rows,
    extremes,
    count_above,
    pyramid_values,
    opponent_colours,
    smooth,
    halve_row,
    ring_maps,
    append_digit,
    count_indices,
    sum_block,
    distances,
    product_bounds,
};

}  // namespace lbpkit::LBPKIT_TARGET
