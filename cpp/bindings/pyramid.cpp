// Joint histograms over a pyramid.
#include "bindings/common.hpp"
#include "pyramid/recipe.hpp"

namespace lbpkit {
namespace {

Digit make_digit(int channel, int ring, int field, int kind, std::vector<int> edges,
                 bool relative) {
  require(channel >= 0 && channel < kChannels && ring >= 0 && ring < kRings && field >= 0 &&
              field <= kValue && kind >= 0 && kind <= int(DigitKind::ratio),
          "there is no such map");
  const bool is_measure = field == kContrast || field == kValue,
             is_pattern = field >= kSigns && field <= kBelow;
  const DigitKind chosen = DigitKind(kind);
  require(is_measure ? chosen >= DigitKind::edges && edges.size() <= kMaxEdges
                     : edges.empty() && !relative &&
                           chosen <= (is_pattern ? DigitKind::riu2 : DigitKind::code),
          "this digit does not suit its map");
  const size_t radix = is_measure                  ? edges.size() + 1
                       : chosen == DigitKind::u2   ? 59
                       : chosen == DigitKind::riu2 ? 10
                       : is_pattern                ? 256
                       : field == kShape           ? 6
                                                   : 22;
  return {channel, ring, Field(field), chosen, uint16_t(radix), std::move(edges), relative};
}

Joint make_joint(int octave, std::array<int, 4> window, std::vector<Digit> digits,
                 std::vector<uint32_t> targets) {
  double bins = 1;
  for (const Digit& digit : digits) {
    require(octave > 0 || digit.channel == 0, "colour starts at the second octave");
    bins *= digit.radix;
  }
  require(octave >= 0 && octave < kOctaves, "there is no such octave");
  require(!digits.empty() && bins <= 65536 && bins == double(targets.size()),
          "each bin needs a target");
  for (const int axis : {0, 2}) {
    require(0 <= window[axis] && window[axis] < window[axis + 1] && window[axis + 1] <= 12,
            "the window is out of range");
  }
  return {octave, window, std::move(digits), std::move(targets)};
}

Recipe make_recipe(std::vector<Joint> joints, int16_t tolerance) {
  size_t values = 0;
  for (const Joint& joint : joints) {
    for (const size_t target : joint.targets) values = std::max(values, target + 1);
  }
  return {std::move(joints), values, tolerance};
}

py::array_t<double> pyramid_histograms(const Recipe& recipe, const py::array& image, bool colour,
                                       const Levels& levels, uint16_t white, int threads) {
  const Images images = view_pictures(image, colour);
  require(images.batch.empty() && white > 0, "a pyramid is of one image, with a range");
  require(images.bounds().area() > 0 && images.bounds().area() < ptrdiff_t(1) << 31,
          "this descriptor takes 1 to 2^31 - 1 pixels: use resize=, or cut the image into tiles");
  py::array_t<double> out(recipe.values);
  double* const values = out.mutable_data();
  std::fill_n(values, recipe.values, 0.0);
  const py::gil_scoped_release no_gil;
  write_pyramid_histograms(recipe, images, levels, white, threads, values);
  return out;
}

}  // namespace

void register_pyramid(py::module_& module) {
  py::class_<Digit>(module, "Digit")
      .def(py::init(&make_digit))
      .def_readonly("radix", &Digit::radix);
  py::class_<Joint>(module, "Joint").def(py::init(&make_joint));
  py::class_<Recipe>(module, "Recipe").def(py::init(&make_recipe));
  module.def("pyramid_histograms", pyramid_histograms);
}

}  // namespace lbpkit
