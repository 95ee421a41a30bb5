// Grey morphology.
#include <cmath>

#include "bindings/common.hpp"
#include "morphology/driver.hpp"

namespace lbpkit {
namespace {

constexpr int kMaxFootprintSide = 1 << 16;
constexpr int kMaxFootprintArea = 1 << 24;

struct FootprintPlan {
  std::vector<Program> programs;  // by Operation
  size_t loads;
  int most_spread;
  double tallest = 0;  // of the heights
};

FootprintPlan make_plan(const Packed<bool>& members, const std::optional<Packed<double>>& heights,
                        ptrdiff_t channels, ptrdiff_t item_bytes) {
  require(members.ndim() == 2 && members.size() <= kMaxFootprintArea &&
              members.shape(0) <= kMaxFootprintSide && members.shape(1) <= kMaxFootprintSide,
          "the footprint must have two axes, within the limits");
  require(!heights || heights->size() == members.size(), "the heights must fit the footprint");
  const auto* bytes = reinterpret_cast<const uint8_t*>(members.data());
  std::vector<uint8_t> own(members.size());
  std::transform(bytes, bytes + own.size(), own.begin(), [](uint8_t byte) { return byte != 0; });
  require(std::any_of(own.begin(), own.end(), [](uint8_t member) { return member; }),
          "the footprint is empty");

  FootprintPlan made;
  made.most_spread = most_spread(channels, item_bytes);
  for (py::ssize_t i = 0; heights && i < heights->size(); ++i) {
    require(std::isfinite(heights->data()[i]), "heights must be finite");
    made.tallest = std::max(made.tallest, std::abs(heights->data()[i]));
  }
  const Plan plan =
      plan_footprint({int(members.shape(0)), int(members.shape(1)), int(members.shape(0) / 2),
                      int(members.shape(1) / 2), own.data(), made.most_spread,
                      heights ? heights->data() : nullptr});
  made.loads = loads_of(plan.steps);
  for (int operation = 0; operation < kOperations; ++operation)
    made.programs.emplace_back(plan, Operation(operation));
  return made;
}

// Integers with heights are worked in a wider type, so that they saturate only at the end. Heights
// may take an eighth of its range: the rest marks the positions outside the image.
std::pair<PixelType, ptrdiff_t> work_type(const Images& images, const FootprintPlan& plan) {
  const PixelType type = images.first.type;
  const bool is_float = type == PixelType::f32 || type == PixelType::f64;
  require(is_float || type == PixelType::boolean || type == PixelType::u8 ||
              type == PixelType::u16 || type == PixelType::i16 || type == PixelType::i32,
          "morphology does not take this dtype");
  if (is_float || !plan.programs[0].with_heights) return {type, images.item_bytes};
  require(type != PixelType::boolean, "heights need an image of numbers, not bool");
  if (images.item_bytes == 1 && plan.tallest < 1 << 12) return {PixelType::i16, 2};
  if (images.item_bytes <= 2 && plan.tallest < 1 << 28) return {PixelType::i32, 4};
  return {PixelType::f64, 8};
}

void morphology(const FootprintPlan& plan, int operation, const py::array& image, bool has_channels,
                py::array& out, int threads) {
  require(operation >= 0 && operation < kOperations, "there is no such operation");
  require(out.ndim() == image.ndim() &&
              std::equal(out.shape(), out.shape() + out.ndim(), image.shape()) && out.writeable(),
          "out must be writeable, and have the image's shape");
  const Images images = view_images(image, has_channels), target = view_images(out, has_channels);
  require(target.first.type == images.first.type, "out must have the image's dtype");
  const ptrdiff_t channels = has_channels ? image.shape(image.ndim() - 1) : 1;
  require(channels >= 1 && channels <= 4, "there must be one to four channels");
  require(plan.most_spread <= most_spread(channels, images.item_bytes),
          "the plan is for other pixels");
  const auto [work, work_bytes] = work_type(images, plan);
  const py::gil_scoped_release no_gil;
  write_morphology({plan.programs[operation], images, target, channels, work, work_bytes}, threads);
}

}  // namespace

void register_morphology(py::module_& module) {
  module.attr("MAX_FOOTPRINT_SIDE") = kMaxFootprintSide;
  module.attr("MAX_FOOTPRINT_AREA") = kMaxFootprintArea;
  py::class_<FootprintPlan>(module, "FootprintPlan")
      .def(py::init(&make_plan))
      .def_readonly("loads", &FootprintPlan::loads);
  module.def("morphology", morphology);
}

}  // namespace lbpkit
