#include "core/maps.hpp"

#include <cstring>

#include "core/parallel.hpp"

namespace lbpkit {

void write_maps(const Task& task, int threads, uint8_t* out) {
  const Rect bounds = task.images.bounds();
  const Tiling tiling(task, bounds);
  const size_t images = task.images.count(), bytes = task.op.code_bytes;
  threads = threads_for(task.op.cost(double(images) * double(bounds.area())), threads);

  parallel_for(images * tiling.count(), threads, [&](size_t index) {
    const size_t image = index / tiling.count();
    const Rect rect = tiling[index % tiling.count()];
    TileCoder coder(task, tiling);
    coder.move_to(image, rect);
    for (size_t plane = 0; plane < task.op.planes.size(); ++plane) {
      const uint8_t* codes = coder.code(plane);
      uint8_t* map = out + (plane * images + image) * bounds.area() * bytes;
      for (ptrdiff_t y = 0; y < rect.rows; ++y) {
        std::memcpy(map + ((rect.top + y) * bounds.columns + rect.left) * bytes,
                    codes + y * coder.pitch() * bytes, rect.columns * bytes);
      }
    }
  });
}

}  // namespace lbpkit
