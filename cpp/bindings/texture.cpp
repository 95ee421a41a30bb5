// Runs any texture operator, as a map or as histograms.
#include "bindings/common.hpp"
#include "core/histograms.hpp"
#include "core/maps.hpp"
#include "simd/table.hpp"

namespace lbpkit {
namespace {

using Shape = std::vector<py::ssize_t>;
using LabelIds = Packed<uint64_t>;

constexpr Levels kValues{sizeof(double), false, 0, 0, 0, 0};
constexpr ptrdiff_t kMaxSide = ptrdiff_t(1) << 31;

Levels make_levels(size_t bytes, bool scaled, double low, double high, uint64_t offset,
                   uint64_t top) {
  require(bytes == 1 || bytes == 2, "levels have one or two bytes");
  return {bytes, scaled, low, high, offset, top};
}

Shape batch_shape(const Images& images) {
  Shape shape;
  shape.reserve(8);
  for (const Images::Axis& axis : images.batch) shape.push_back(axis.length);
  return shape;
}

Images view_region_image(const py::array& array, const Images& images) {
  const Images view = view_images(array, false);
  require(batch_shape(view) == batch_shape(images) && view.first.rows == images.first.rows &&
              view.first.columns == images.first.columns && !view.first.byte_swapped,
          "a mask or label image must have the image's shape, in native byte order");
  return view;
}

// Shape (planes, ..., H, W).
py::array maps(const Operator& op, const py::array& image, bool colour, const Levels& levels,
               const py::dtype& code, int threads) {
  require(size_t(code.itemsize()) == op.code_bytes && !code.attr("hasobject").cast<bool>(),
          "the dtype does not fit the operator's codes");
  const Images images = view_pictures(image, colour);
  Shape shape = batch_shape(images);
  shape.insert(shape.begin(), op.planes.size());
  shape.insert(shape.end(), {images.first.rows, images.first.columns});
  py::array out(code, std::move(shape));
  auto* data = static_cast<uint8_t*>(out.mutable_data());
  const py::gil_scoped_release no_gil;
  write_maps({op, images, op.reads_values ? kValues : levels}, threads, data);
  return out;
}

// Shape (..., regions..., *bin_shape).
py::array histograms(const Operator& op, const py::array& image, bool colour, const Levels& levels,
                     const HistogramForm& form, const Shape& bin_shape,
                     const std::optional<py::array>& mask, const std::optional<py::array>& labels,
                     const std::optional<LabelIds>& label_ids,
                     const std::optional<std::pair<ptrdiff_t, ptrdiff_t>>& cells, int threads) {
  require(op.bins > 0, "this operator's codes cannot be counted");
  require(form.weights.empty() || form.weights.size() == op.planes.size(),
          "there must be one weight for each plane");
  const Images images = view_pictures(image, colour);
  require(images.first.rows < kMaxSide && images.first.columns < kMaxSide,
          "an image's sides must be below 2^31 pixels");
  Shape shape = batch_shape(images);

  Regions regions;
  if (mask) regions.mask = view_region_image(*mask, images);
  if (cells) {
    std::tie(regions.cells_down, regions.cells_across) = *cells;
    require(cells->first > 0 && cells->first <= images.first.rows && cells->second > 0 &&
                cells->second <= images.first.columns,
            "there must be at least one cell, and no more cells than pixels");
    shape.insert(shape.end(), {cells->first, cells->second});
  }
  if (labels) {
    require(label_ids.has_value(), "labels need label_ids");
    require(size_t(label_ids->size()) < kMaxBinsPerImage / (op.planes.size() * op.bins),
            "too many labels for this many bins: pass label_ids= to take them in parts");
    regions.labels = view_region_image(*labels, images);
    regions.label_rows.emplace(
        std::vector<uint64_t>(label_ids->data(), label_ids->data() + label_ids->size()));
    shape.push_back(label_ids->size());
  }

  double values = 1;
  for (const py::ssize_t length : bin_shape) values *= double(length);
  require(values == double(form.values(op)), "the shape does not fit the operator's bins");
  shape.insert(shape.end(), bin_shape.begin(), bin_shape.end());
  py::array out(form.normalize ? py::dtype::of<float>() : py::dtype::of<int64_t>(),
                std::move(shape));
  void* data = out.mutable_data();
  const py::gil_scoped_release no_gil;
  write_histograms({op, images, levels}, regions, form, threads, data);
  return out;
}

HistogramForm make_form(bool normalize, std::vector<double> weights) {
  require(weights.size() <= (normalize ? kMaxMixedPlanes : 0), "too many weights");
  return {normalize, std::move(weights)};
}

// The grey level itself, as a map.
Operator level_map(size_t bytes) {
  require(bytes == 1 || bytes == 2, "levels have one or two bytes");
  Operator op;
  op.code_bytes = bytes;
  op.nanoseconds = 0.1;
  op.planes.emplace_back().view = [bytes](const Tile& tile) {
    require(tile.level_bytes == bytes, "the levels have another size");
    return tile.levels;
  };
  return op;
}

// The last bin takes every level from its own up.
Operator level_bins(size_t bins) {
  require(bins >= 1 && bins <= 65536, "there are 1 to 65,536 levels");
  Operator op;
  op.code_bytes = 2;
  op.bins = bins;
  op.nanoseconds = 0.2;
  op.planes.push_back({[top = uint16_t(bins - 1)](const Tile& tile, const Codes& out) {
    kernels().level_codes(tile, top, out);
  }});
  return op;
}

LabelIds find_labels(const py::array& labels, size_t most) {
  const Images view = view_images(labels, false);
  require(!view.first.byte_swapped, "labels must be in native byte order");
  std::vector<uint64_t> ids;
  {
    const py::gil_scoped_release no_gil;
    ids = labels_present(view, most);
  }
  return LabelIds(ids.size(), ids.data());
}

}  // namespace

void register_texture(py::module_& module) {
  py::register_exception<ValueOutOfRange>(module, "ValueOutOfRange", PyExc_ValueError);
  module.attr("MAX_BINS_PER_IMAGE") = kMaxBinsPerImage;
  py::class_<Levels>(module, "Levels").def(py::init(&make_levels));
  py::class_<HistogramForm>(module, "HistogramForm").def(py::init(&make_form));
  py::class_<Operator>(module, "Operator")
      .def_readonly("margin", &Operator::margin)
      .def_readonly("bins", &Operator::bins);
  module.def("level_map", level_map);
  module.def("level_bins", level_bins);
  module.def("maps", maps);
  module.def("histograms", histograms);
  module.def("find_labels", find_labels);
}

}  // namespace lbpkit
