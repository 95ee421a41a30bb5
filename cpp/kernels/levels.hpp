// From pixels of any type, strides and byte order to rows of 8-bit or 16-bit grey levels.
#pragma once

#include "kernels/copies.hpp"
#include "kernels/gather.hpp"
#include "simd/ops.hpp"

namespace lbpkit::LBPKIT_TARGET {

constexpr int kRedWeight = 19595, kGreenWeight = 38470, kBlueWeight = 7471;

struct Bool {
  uint8_t byte;
};
struct Half {
  uint16_t bits;
};

template <class T>
LBPKIT_INLINE double as_double(T value) {
  return double(value);
}

LBPKIT_INLINE double as_double(Half value) {
  const uint32_t bits = uint32_t(value.bits & 0x8000) << 16 | uint32_t(value.bits & 0x7FFF) << 13 |
                        ((value.bits & 0x7C00) == 0x7C00 ? 0x7F800000u : 0u);
  return double(read<float>(&bits)) * 0x1p112;
}

// Converts contiguous values, and says whether all were in range.
template <class T, class Level>
LBPKIT_INLINE bool convert(const uint8_t* __restrict from, ptrdiff_t count, const Levels& levels,
                           Level* __restrict to) {
  if constexpr (std::is_same_v<T, Bool>) {
    for (ptrdiff_t i = 0; i < count; ++i) to[i] = from[i] ? (sizeof(Level) == 8 ? 1 : 255) : 0;
    return true;
  } else if constexpr (std::is_same_v<Level, double>) {
    for (ptrdiff_t i = 0; i < count; ++i) to[i] = as_double(read<T>(from + i * sizeof(T)));
    return true;
  } else {
    if constexpr (std::is_integral_v<T>) {
      if (!levels.scaled) {
        using Unsigned = std::make_unsigned_t<T>;
        const Unsigned offset = Unsigned(levels.offset);
        Unsigned highest = 0;
        for (ptrdiff_t i = 0; i < count; ++i) {
          const Unsigned level = Unsigned(read<Unsigned>(from + i * sizeof(T)) - offset);
          highest = larger(highest, level);
          to[i] = Level(level);
        }
        return highest <= levels.top;
      }
    }
    const double low = levels.low, high = levels.high, span = high - low;
    const auto stretch = [&](auto share_of) LBPKIT_LAMBDA {
      uint64_t outside = 0;
      for (ptrdiff_t i = 0; i < count; ++i) {
        const double value = as_double(read<T>(from + i * sizeof(T)));
        outside |= uint64_t(!((value >= low) & (value <= high)));
        // Adding 2^52 rounds to the nearest even whole number and leaves it in the low bits.
        const double rounded = share_of(value - low) * 65535 + 0x1p52;
        to[i] = Level(read<uint64_t>(&rounded));
      }
      return !outside;
    };
    if constexpr (std::is_floating_point_v<T> && sizeof(Level) == 2) {
      if (span == 1) return stretch([](double above) { return above; });
    }
    return stretch([span](double above) { return above / span; });
  }
}

template <int PixelStep, int ChannelStep, class Level>
void mix_grey(const Level* __restrict rgb, ptrdiff_t count, Level* __restrict grey) {
  for (ptrdiff_t i = 0; i < count; ++i) {
    const uint32_t red = rgb[i * PixelStep], green = rgb[i * PixelStep + ChannelStep],
                   blue = rgb[i * PixelStep + 2 * ChannelStep];
    grey[i] = Level((kRedWeight * red + kGreenWeight * green + kBlueWeight * blue + 32768) >> 16);
  }
}

template <class T, class Level>
bool convert_rows(const PixelRows& pixels, const Levels& levels, const LevelRows& out) {
  alignas(64) uint8_t spare[kChunk * sizeof(T)];
  alignas(64) Level rgb[3 * kChunk];
  constexpr ptrdiff_t kItem = sizeof(T);
  // Packed pixels are converted as one run, and parted once they are narrow.
  const bool one_run = pixels.colour && pixels.channel_stride == kItem &&
                       pixels.column_stride == 3 * kItem && !pixels.byte_swapped;
  bool in_range = true;
  for (ptrdiff_t y = 0; y < pixels.rows; ++y) {
    for (ptrdiff_t x = 0; x < pixels.columns; x += kChunk) {
      const ptrdiff_t count = smaller(kChunk, pixels.columns - x);
      const uint8_t* from = pixels.data + y * pixels.row_stride + x * pixels.column_stride;
      Level* to = reinterpret_cast<Level*>(out.data + y * out.row_stride) + x;
      for (int run = 0; run < (pixels.colour && !one_run ? 3 : 1); ++run) {
        const uint8_t* values =
            one_run ? from
                    : contiguous<kItem>(from + run * pixels.channel_stride, pixels.column_stride,
                                        count, pixels.byte_swapped, spare);
        in_range &= convert<T>(values, one_run ? 3 * count : count, levels,
                               pixels.colour ? rgb + run * kChunk : to);
      }
      if constexpr (!std::is_same_v<Level, double>) {
        if (pixels.colour)
          (one_run ? mix_grey<3, 1, Level> : mix_grey<1, kChunk, Level>)(rgb, count, to);
      }
    }
  }
  return in_range;
}

// 8-bit RGB or BGR, three or four bytes a pixel. May write a vector past the end of each row.
template <int PixelBytes>
void grey_from_packed(const PixelRows& pixels, const LevelRows& out) {
  constexpr ptrdiff_t kStep = kLanes<uint8_t>, kQuarter = kStep / 4 * PixelBytes;
  constexpr ptrdiff_t kBytesRead = 3 * kQuarter + kStep;
  const bool bgr = pixels.channel_stride < 0;
  const Vec<int32_t> outer_weights =
      bgr ? pair_of(kBlueWeight, kRedWeight) : pair_of(kRedWeight, kBlueWeight);
  const auto grey = [&](const uint8_t* from) LBPKIT_LAMBDA {
    const Vec<int32_t> pixel = PixelBytes == 3 ? load_triples(from) : as<int32_t>(load(from));
    // Green's weight does not fit in 16 signed bits, so green is doubled instead.
    const Vec<int32_t> green = pair_products((pixel >> 7) & 0x1FE, pair_of(kGreenWeight / 2, 0));
    return (pair_products(pixel & 0xFF00FF, outer_weights) + green + 32768) >> 16;
  };
  uint8_t last[kBytesRead] = {};
  for (ptrdiff_t y = 0; y < pixels.rows; ++y) {
    const uint8_t* row = pixels.data + y * pixels.row_stride - (bgr ? 2 : 0);
    for (ptrdiff_t x = 0; x < pixels.columns; x += kStep) {
      const uint8_t* from = row + x * PixelBytes;
      const ptrdiff_t bytes_left = (pixels.columns - x - 1) * PixelBytes + 3;
      if (bytes_left < kBytesRead) from = static_cast<uint8_t*>(memcpy(last, from, bytes_left));
      store(
          out.data + y * out.row_stride + x,
          narrow<uint8_t>(narrow<uint16_t>(grey(from), grey(from + kQuarter)),
                          narrow<uint16_t>(grey(from + 2 * kQuarter), grey(from + 3 * kQuarter))));
    }
  }
}

// Says whether every value was in range.
inline bool load_levels(const PixelRows& pixels, const Levels& levels, const LevelRows& out) {
  const bool as_they_are = levels.bytes <= 2 && !levels.scaled && levels.offset == 0 &&
                           levels.top == (levels.bytes == 1 ? 0xFF : 0xFFFF) &&
                           pixels.type == (levels.bytes == 1 ? PixelType::u8 : PixelType::u16) &&
                           !pixels.byte_swapped;
  if (as_they_are && !pixels.colour && pixels.column_stride == ptrdiff_t(levels.bytes)) {
    copy_block({const_cast<uint8_t*>(pixels.data), pixels.rows, pixels.columns, pixels.row_stride},
               {out.data, pixels.rows, pixels.columns, out.row_stride}, levels.bytes);
    return true;
  }
  if (as_they_are && levels.bytes == 1 && pixels.colour &&
      (pixels.channel_stride == 1 || pixels.channel_stride == -1) &&
      (pixels.column_stride == 3 || pixels.column_stride == 4)) {
    (pixels.column_stride == 3 ? grey_from_packed<3> : grey_from_packed<4>)(pixels, out);
    return true;
  }
  const auto from = [&](auto value) {
    using T = decltype(value);
    if (levels.bytes == 8) return convert_rows<T, double>(pixels, levels, out);
    return levels.bytes == 1 ? convert_rows<T, uint8_t>(pixels, levels, out)
                             : convert_rows<T, uint16_t>(pixels, levels, out);
  };
  // clang-format off
  switch (pixels.type) {
    case PixelType::boolean: return from(Bool{});
    case PixelType::u8: return from(uint8_t{});
    case PixelType::u16: return from(uint16_t{});
    case PixelType::i8: return from(int8_t{});
    case PixelType::i16: return from(int16_t{});
    case PixelType::u32: return from(uint32_t{});
    case PixelType::u64: return from(uint64_t{});
    case PixelType::i32: return from(int32_t{});
    case PixelType::i64: return from(int64_t{});
    case PixelType::f16: return from(Half{});
    case PixelType::f32: return from(float{});
    case PixelType::f64: return from(double{});
  }
  // clang-format on
  return false;
}

}  // namespace lbpkit::LBPKIT_TARGET
