#include "core/maps.hpp"

#include "core/parallel.hpp"
#include "simd/table.hpp"

namespace lbpkit {

void write_maps(const Task& task, int threads, uint8_t* out) {
  const Rect bounds = task.images.bounds();
  const Tiling tiling(task, bounds);
  const size_t images = task.images.count();
  const ptrdiff_t bytes = task.op.code_bytes;
  threads = threads_for(task.op.cost(double(images) * double(bounds.area())), threads);

  parallel_for(images * tiling.count(), threads, [&](size_t index) {
    const size_t image = index / tiling.count();
    const Rect rect = tiling[index % tiling.count()];
    TileCoder coder(task, tiling);
    coder.move_to(image, rect);
    for (size_t plane = 0; plane < task.op.planes.size(); ++plane) {
      auto* codes = const_cast<uint8_t*>(coder.code(plane));
      const size_t first =
          (plane * images + image) * bounds.area() + rect.top * bounds.columns + rect.left;
      kernels().copy_block({codes, rect.rows, rect.columns, coder.pitch() * bytes},
                           {out + first * bytes, rect.rows, rect.columns, bounds.columns * bytes},
                           bytes);
    }
  });
}

}  // namespace lbpkit
