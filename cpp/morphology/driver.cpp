#include "morphology/driver.hpp"

#include <cstring>

#include "core/parallel.hpp"
#include "core/workspace.hpp"

namespace lbpkit {
namespace {

constexpr double kNanosecondsPerLoadedByte = 0.003;
constexpr ptrdiff_t kRingBytes = 768 << 10;  // for all rings together, to stay in L2
constexpr ptrdiff_t kMinStripBytes = 4096;
constexpr ptrdiff_t kStripsPerReach =
    8;  // or the overlap between strips would cost more than it saves

ptrdiff_t strip_columns(const MorphologyJob& job) {
  ptrdiff_t rows = 0;
  for (const Node& node : job.program.nodes) rows += node.history + 10;
  const Node& input = job.program.nodes.front();
  const ptrdiff_t pixel_bytes = job.channels * job.work_bytes, columns = job.images.first.columns;
  const ptrdiff_t widest = std::max(std::max(kRingBytes / rows, kMinStripBytes) / pixel_bytes,
                                    kStripsPerReach * (input.right - input.left));
  return round_up(ceil_divide(columns, ceil_divide(columns, widest)), kPieceAlignment);
}

std::vector<uint8_t> copy_of_rows(const MorphologyJob& job, size_t image, ptrdiff_t top,
                                  ptrdiff_t bottom) {
  const Rect bounds = job.images.bounds();
  const Rect rect = Rect{top, 0, bottom - top, bounds.columns}.within(bounds);
  const ptrdiff_t row_bytes = bounds.columns * job.images.first.column_stride;
  std::vector<uint8_t> copy(rect.rows * row_bytes);
  for (ptrdiff_t y = 0; y < rect.rows; ++y) {
    std::memcpy(copy.data() + y * row_bytes, job.images.crop(image, {rect.top + y, 0, 1, 0}).data,
                row_bytes);
  }
  return copy;
}

}  // namespace

void write_morphology(const MorphologyJob& job, int threads) {
  const Rect bounds = job.images.bounds();
  const size_t images = job.images.count();
  if (images == 0 || bounds.area() == 0) return;
  const double image_cost = double(bounds.area()) * double(job.channels * job.work_bytes) *
                            double(job.program.loads) * kNanosecondsPerLoadedByte;
  threads = threads_for(image_cost * double(images), threads);

  const bool in_place = job.images.first.data == job.out.first.data;
  const ptrdiff_t columns = in_place ? bounds.columns : strip_columns(job);
  const size_t strips = ceil_divide(bounds.columns, columns);
  // Bands overlap, so they are cut only where there would not be a fair share for each thread.
  const Node& input = job.program.nodes.front();
  size_t bands = 1;
  if (images * strips < 4 * size_t(threads) && images * strips % threads != 0 &&
      (!in_place || job.is_packed(job.images))) {
    bands = std::clamp<ptrdiff_t>(2 * bounds.rows / (input.bottom - input.top + 2), 1,
                                  threads_for(image_cost, threads));
  }
  const auto piece = [&](size_t band, size_t strip) {
    const ptrdiff_t top = band * bounds.rows / bands, bottom = (band + 1) * bounds.rows / bands;
    return Rect{top, ptrdiff_t(strip) * columns, bottom - top, columns}.within(bounds);
  };

  std::vector<SavedRows> saved(in_place && bands > 1 ? images * bands : 0);
  for (size_t index = 0; index < saved.size(); ++index) {
    const Rect rect = piece(index % bands, 0);
    saved[index] = {copy_of_rows(job, index / bands, rect.top + input.top, rect.top),
                    copy_of_rows(job, index / bands, rect.bottom(), rect.bottom() + input.bottom)};
  }
  parallel_for(images * bands * strips, threads, [&](size_t index) {
    const Rect rect = piece(index / strips % bands, index % strips);
    stream_piece(job, index / strips / bands, rect, saved.empty() ? nullptr : &saved[index]);
  });
}

}  // namespace lbpkit
