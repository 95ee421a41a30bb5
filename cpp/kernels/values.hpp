// Moves rows between the caller's array and the type that morphology works in.
#pragma once

#include "kernels/copies.hpp"
#include "kernels/extremes.hpp"
#include "kernels/gather.hpp"

namespace lbpkit::LBPKIT_TARGET {

// Calls `body` with a zero of each type, if the work type can hold the pixel type.
template <class Body>
LBPKIT_INLINE void with_value_types(PixelType pixel, PixelType work, Body body) {
  with_work_type(pixel, [&](auto pixel_zero) {
    with_work_type(work, [&](auto work_zero) {
      using T = decltype(pixel_zero);
      using Work = decltype(work_zero);
      constexpr bool kWidens = std::is_integral_v<T> && std::is_signed_v<Work> &&
                               sizeof(Work) > sizeof(T) && !std::is_same_v<Work, float>;
      if constexpr (std::is_same_v<T, Work> || kWidens) body(T{}, Work{});
    });
  });
}

// Calls run(bytes, stride, count, first, step) for each evenly spaced run in a row: all of it if
// the channels follow on, or else each channel. `first` and `step` place it among the row's values.
template <class Run>
LBPKIT_INLINE void for_each_run(const ValueRows& values, ptrdiff_t y, Run run) {
  const PixelRows& pixels = values.pixels;
  const ptrdiff_t channels = values.channels;
  uint8_t* row = const_cast<uint8_t*>(pixels.data) + y * pixels.row_stride;
  const bool one_run = channels == 1 || pixels.column_stride == channels * pixels.channel_stride;
  for (ptrdiff_t channel = 0; channel < (one_run ? 1 : channels); ++channel) {
    run(row + channel * pixels.channel_stride,
        one_run && channels > 1 ? pixels.channel_stride : pixels.column_stride,
        one_run ? pixels.columns * channels : pixels.columns, channel, one_run ? 1 : channels);
  }
}

// The usual case: contiguous rows of the work type, at least a vector long.
template <class T>
bool copy_rows(const PixelRows pixels, ptrdiff_t bytes, uint8_t* const* rows, ptrdiff_t offset) {
  const bool is_bool = pixels.type == PixelType::boolean;
  Mask<T> nan(false);
  for (ptrdiff_t y = 0; y < pixels.rows; ++y) {
    const uint8_t* from = pixels.data + y * pixels.row_stride;
    uint8_t* to = rows[y] + offset;
    const auto step = [&](ptrdiff_t x) LBPKIT_LAMBDA {
      Vec<T> value = as<T>(load(from + x));
      if constexpr (std::is_floating_point_v<T>) nan = nan | xsimd::isnan(value);
      if (sizeof(T) == 1 && is_bool) value = xsimd::min(value, Vec<T>(1));
      store(reinterpret_cast<T*>(to + x), value);
    };
    const ptrdiff_t last = bytes - ptrdiff_t(sizeof(Vec<T>));
    for (ptrdiff_t x = 0; x < last; x += sizeof(Vec<T>)) step(x);
    step(last);
  }
  return !xsimd::any(nan);
}

// Says whether the values were free of NaN.
inline bool read_values(const ValueRows& values, PixelType work, uint8_t* const* rows,
                        ptrdiff_t offset) {
  const PixelRows& pixels = values.pixels;
  const ptrdiff_t plain_bytes = values.plain_bytes;
  const bool needs_no_check = pixels.type != PixelType::boolean && pixels.type < PixelType::f16;
  if (plain_bytes && plain_bytes < kLanes<uint8_t> && needs_no_check) {
    copy_short_rows(
        pixels.rows, plain_bytes,
        [pixels](ptrdiff_t y) { return pixels.data + y * pixels.row_stride; },
        [=](ptrdiff_t y) { return rows[y] + offset; });
    return true;
  }
  bool clean = true;
  with_value_types(pixels.type, work, [&](auto pixel_zero, auto work_zero) {
    using T = decltype(pixel_zero);
    using Work = decltype(work_zero);
    constexpr ptrdiff_t kItem = sizeof(T);
    if constexpr (std::is_same_v<T, Work>) {
      if (plain_bytes >= kLanes<uint8_t>) {
        clean = copy_rows<T>(pixels, plain_bytes, rows, offset);
        return;
      }
    }
    const bool is_bool = pixels.type == PixelType::boolean;
    alignas(64) uint8_t spare[kChunk * kItem];
    int nans = 0;
    for (ptrdiff_t y = 0; y < pixels.rows; ++y) {
      for_each_run(values, y,
                   [&](const uint8_t* bytes, ptrdiff_t stride, ptrdiff_t count, ptrdiff_t first,
                       ptrdiff_t step) {
                     for (ptrdiff_t x = 0; x < count; x += kChunk) {
                       const ptrdiff_t chunk = smaller(kChunk, count - x);
                       const uint8_t* __restrict from = contiguous<kItem>(
                           bytes + x * stride, stride, chunk, pixels.byte_swapped, spare);
                       Work* __restrict to =
                           reinterpret_cast<Work*>(rows[y] + offset) + first + x * step;
                       const T most = is_bool ? 1 : T(255);  // for bytes
                       const auto copy = [=](auto by) LBPKIT_LAMBDA {
                         int found = 0;
                         for (ptrdiff_t i = 0; i < chunk; ++i) {
                           const T value = read<T>(from + i * kItem);
                           if constexpr (std::is_floating_point_v<T>) found |= value != value;
                           to[i * by] = Work(kItem == 1 ? smaller(value, most) : value);
                         }
                         return found;
                       };
                       nans |= step == 1 ? copy(Constant<1>{}) : copy(step);
                     }
                   });
    }
    clean = !nans;
  });
  return clean;
}

// Saturates to the pixel type.
inline void write_values(const ValueRows& values, PixelType work, uint8_t* const* rows) {
  if (values.plain_bytes && values.plain_bytes < kLanes<uint8_t>) {
    return copy_short_rows(
        values.pixels.rows, values.plain_bytes, [=](ptrdiff_t y) { return rows[y]; },
        [pixels = values.pixels](ptrdiff_t y) {
          return const_cast<uint8_t*>(pixels.data) + y * pixels.row_stride;
        });
  }
  with_value_types(values.pixels.type, work, [&](auto pixel_zero, auto work_zero) {
    using T = decltype(pixel_zero);
    using Work = decltype(work_zero);
    const bool byte_swapped = values.pixels.byte_swapped;
    for (ptrdiff_t y = 0; y < values.pixels.rows; ++y) {
      for_each_run(
          values, y,
          [&](uint8_t* __restrict to, ptrdiff_t stride, ptrdiff_t count, ptrdiff_t first,
              ptrdiff_t step) {
            const Work* __restrict from = reinterpret_cast<Work*>(rows[y]) + first;
            const auto saturated = [](Work value) LBPKIT_LAMBDA {
              constexpr Work kLeast = std::numeric_limits<T>::lowest(),
                             kMost = std::numeric_limits<T>::max();
              return T(std::is_same_v<T, Work> ? value : larger(kLeast, smaller(kMost, value)));
            };
            const auto copy = [=](auto by, auto bytes) LBPKIT_LAMBDA {
              for (ptrdiff_t i = 0; i < count; ++i) {
                const T value = saturated(from[i * by]);
                memcpy(to + i * bytes, &value, sizeof value);
              }
            };
            step == 1 && stride == sizeof(T) ? copy(Constant<1>{}, Constant<sizeof(T)>{})
                                             : copy(step, stride);
            for (ptrdiff_t i = 0; byte_swapped && i < count; ++i) {
              uint8_t bytes[sizeof(T)];
              memcpy(bytes, to + i * stride, sizeof bytes);
              for (size_t byte = 0; byte < sizeof bytes; ++byte)
                to[i * stride + ptrdiff_t(byte)] = bytes[sizeof bytes - 1 - byte];
            }
          });
    }
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
