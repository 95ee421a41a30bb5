#include "core/histograms.hpp"

#include "core/counts.hpp"
#include "core/parallel.hpp"
#include "simd/table.hpp"

namespace lbpkit {
namespace {

constexpr double kNanosecondsPerBin = 0.3;
constexpr size_t kWholeCellsPerThread = 8;  // with fewer, the threads would not finish together

class HistogramJob {
 public:
  HistogramJob(const Task& task, const Regions& regions, const HistogramForm& form, void* out)
      : task_(task), regions_(regions), form_(form), out_(out) {}

  // `index` runs over the cells of every image.
  void run_whole(size_t index) const {
    const Tiling tiling(task_, counted_area(index));
    const Counts counts(task_, regions_, index / regions_.cells(), tiling, 0, tiling.count());
    const Counts* const only = &counts;
    for (size_t row = 0; row < regions_.rows(); ++row) finish(&only, 1, index, row);
  }

  void run_in_bands(size_t index, int threads) const {
    const Rect area = counted_area(index);
    const Tiling tiling(task_, area);
    const size_t bands = round_up<size_t>(area.area() / kMaxCountedPixels + 1, threads);
    std::vector<std::unique_ptr<Counts>> counts(bands);
    parallel_for(bands, threads, [&](size_t band) {
      counts[band] = std::make_unique<Counts>(task_, regions_, index / regions_.cells(), tiling,
                                              band * tiling.count() / bands,
                                              (band + 1) * tiling.count() / bands);
    });
    parallel_for(regions_.rows(), threads,
                 [&](size_t row) { finish(counts.data(), bands, index, row); });
  }

 private:
  Rect counted_area(size_t index) const {
    const Rect image = task_.images.bounds();
    return regions_.cell(index % regions_.cells(), image).within(image.grown(-task_.op.margin));
  }

  template <class CountsPointer>
  void finish(const CountsPointer* bands, size_t band_count, size_t index, size_t row) const {
    const size_t planes = task_.op.planes.size(), bins = task_.op.bins;
    const Workspace<HistogramJob> memory(planes * bins * sizeof(double));
    double* totals = memory.data<double>();
    for (size_t band = 0; band < band_count; ++band) bands[band]->add_to(row, band == 0, totals);

    const size_t start = (index * regions_.rows() + row) * form_.values(task_.op);
    if (!form_.normalize) {
      std::transform(totals, totals + planes * bins, static_cast<int64_t*>(out_) + start,
                     [](double total) { return int64_t(total); });
      return;
    }
    float* shares = static_cast<float*>(out_) + start;
    if (!form_.weights.empty()) {
      return kernels().mix_totals(totals, bins, planes, form_.weights.data(), shares);
    }
    const double whole = 1;
    for (size_t plane = 0; plane < planes; ++plane) {
      kernels().mix_totals(totals + plane * bins, bins, 1, &whole, shares + plane * bins);
    }
  }

  const Task& task_;
  const Regions& regions_;
  const HistogramForm& form_;
  void* out_;
};

}  // namespace

void write_histograms(const Task& task, const Regions& regions, const HistogramForm& form,
                      int threads, void* out) {
  const HistogramJob job(task, regions, form, out);
  const size_t cells = task.images.count() * regions.cells();
  const double cell_pixels = double(task.images.bounds().area()) / double(regions.cells());
  const double cell_bins = double(regions.rows() * task.op.planes.size() * task.op.bins);
  const double cell_cost = task.op.cost(cell_pixels);
  threads = threads_for((cell_cost + cell_bins * kNanosecondsPerBin) * double(cells), threads);

  // Cells differ in size by a row and a column at most, so no cell has four times the mean area.
  const bool too_large = 4 * cell_pixels > double(kMaxCountedPixels);
  const int band_threads = threads_for(cell_cost, threads);
  if (too_large || (band_threads > 1 && cells < kWholeCellsPerThread * threads)) {
    for (size_t index = 0; index < cells; ++index) job.run_in_bands(index, band_threads);
  } else {
    parallel_for(cells, threads, [&](size_t index) { job.run_whole(index); });
  }
}

}  // namespace lbpkit
