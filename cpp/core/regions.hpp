// Which histogram each pixel belongs to.
#pragma once

#include <optional>
#include <unordered_map>

#include "core/images.hpp"

namespace lbpkit {

// The non-zero values of native integer images, ascending. Throws on a negative one, or past
// `most`.
std::vector<uint64_t> labels_present(const Images& labels, size_t most);

// Finds the row of a label, however sparse the numbers.
class LabelRows {
 public:
  explicit LabelRows(const std::vector<uint64_t>& ids);

  size_t count() const { return count_; }

  // count() for a label that has no row.
  uint32_t operator[](uint64_t label) const {
    if (label < small_.size()) return small_[label];
    const auto found = large_.find(label);
    return found == large_.end() ? count_ : found->second;
  }

 private:
  uint32_t count_;
  std::vector<uint32_t> small_;
  std::unordered_map<uint64_t, uint32_t> large_;
};

// Each cell is counted as an image of its own. Within it, the mask and the labels choose a row for
// each pixel.
struct Regions {
  ptrdiff_t cells_down = 1, cells_across = 1;
  std::optional<Images> mask, labels;
  std::optional<LabelRows> label_rows;

  size_t cells() const { return size_t(cells_down * cells_across); }
  size_t rows() const { return label_rows ? label_rows->count() : 1; }
  bool counts_every_pixel() const { return !mask && !labels; }

  Rect cell(size_t index, const Rect& image) const;

  // Writes the row of each pixel of `rect`, or rows() for one that is not counted.
  void find_rows(size_t image, const Rect& rect, uint32_t* out) const;
};

}  // namespace lbpkit
