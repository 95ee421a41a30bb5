// Streams the rows of one piece of an image through a program. Each plane is a ring of a few rows.
#pragma once

#include <stdexcept>

#include "core/images.hpp"
#include "morphology/program.hpp"

namespace lbpkit {

struct FoundNaN : std::invalid_argument {
  FoundNaN()
      : std::invalid_argument(
            "the image holds NaN, which has no order: replace it first, with np.nan_to_num") {}
};

// Pieces start at a multiple of this many columns, which keeps their rows aligned.
constexpr ptrdiff_t kPieceAlignment = 64;

struct MorphologyJob {
  const Program& program;
  const Images &images, &out;
  ptrdiff_t channels;
  PixelType work;
  ptrdiff_t work_bytes;

  // True if a row of `array` is plain values, one after another.
  bool is_packed(const Images& array) const {
    const ptrdiff_t item = array.item_bytes;
    return array.first.column_stride == channels * item &&
           (channels == 1 || array.first.channel_stride == item);
  }

  bool is_aligned(const PixelRows& pixels) const {
    return ((uintptr_t(pixels.data) | uintptr_t(pixels.row_stride)) & (work_bytes - 1)) == 0;
  }

  ValueRows values(const Images& array, const PixelRows& pixels) const {
    const bool is_plain = is_packed(array) && !pixels.byte_swapped && pixels.type == work;
    return {pixels, channels, is_plain ? pixels.columns * channels * work_bytes : 0};
  }
};

// When the output is the input: copies of the rows around a piece, which others will overwrite.
struct SavedRows {
  std::vector<uint8_t> above, below;  // packed, and next to the piece
};

void stream_piece(const MorphologyJob& job, size_t image, const Rect& piece,
                  const SavedRows* saved);

}  // namespace lbpkit
