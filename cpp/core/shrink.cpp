#include "core/shrink.hpp"

#include <numeric>

#include "core/levels.hpp"
#include "core/parallel.hpp"
#include "core/workspace.hpp"
#include "simd/table.hpp"

namespace lbpkit {

void write_shrunk(const Images& image, const Levels& levels, const ShrinkTarget& target,
                  int threads) {
  const ptrdiff_t rows = image.first.rows, columns = image.first.columns;
  const int channels = image.first.colour ? 3 : 1;
  const int common = std::gcd(target.white, target.new_white);
  const ShrinkOptions options{columns, target.columns, target.level_bytes,
                              double(target.new_white / common),
                              double(target.white / common) * double(rows) * double(columns)};
  threads = threads_for(0.3 * channels * double(image.bounds().area()), threads);

  parallel_for(target.rows, threads, [&](size_t index) {
    const Workspace<ShrinkTarget> memory(columns * (sizeof(double) + levels.bytes));
    double* sums = memory.data<double>();
    uint8_t* row = memory.data() + columns * sizeof(double);
    // Rows are measured as shrink_row measures columns.
    const ptrdiff_t start = ptrdiff_t(index) * rows, end = start + rows;
    for (int channel = 0; channel < channels; ++channel) {
      for (ptrdiff_t y = start / target.rows; y * target.rows < end; ++y) {
        load_levels(image, 0, {y, 0, 1, columns}, channel, levels, {row, 0});
        const ptrdiff_t from = std::max(start, y * target.rows);
        const double overlap = double(std::min(end, (y + 1) * target.rows) - from);
        kernels().add_weighted_row(row, levels.bytes, columns, overlap, from == start, sums);
      }
      const size_t offset = (channel * target.rows + index) * target.columns * target.level_bytes;
      kernels().shrink_row(sums, options, target.planes + offset);
    }
  });
}

}  // namespace lbpkit
