// The one arithmetic kernel of morphology: the largest or smallest of some shifted rows.
#pragma once

#include "kernels/morphology_arguments.hpp"
#include "simd/ops.hpp"

namespace lbpkit::LBPKIT_TARGET {

// Calls `body` with a zero of a type that morphology works in. Bool is worked as uint8.
template <class Body>
LBPKIT_INLINE void with_work_type(PixelType type, Body body) {
  // clang-format off
  switch (type) {
    case PixelType::u16: return body(uint16_t{});
    case PixelType::i16: return body(int16_t{});
    case PixelType::i32: return body(int32_t{});
    case PixelType::f32: return body(float{});
    case PixelType::f64: return body(double{});
    default: return body(uint8_t{});
  }
  // clang-format on
}

template <class T>
LBPKIT_INLINE Vec<T> load_at(const uint8_t* bytes) {
  return load(reinterpret_cast<const T*>(bytes));
}

template <bool Largest, class T>
LBPKIT_INLINE Vec<T> extreme(Vec<T> a, Vec<T> b) {
  return Largest ? xsimd::max(a, b) : xsimd::min(a, b);
}

// What an extreme ignores.
template <bool Largest, class T>
LBPKIT_INLINE Vec<T> nothing() {
  using Limits = std::numeric_limits<T>;
  constexpr T kMost = Limits::has_infinity ? Limits::infinity() : Limits::max();
  constexpr T kLeast = Limits::has_infinity ? -kMost : Limits::min();
  return Vec<T>(Largest ? kLeast : kMost);
}

// high - low, where high >= low. Signed integers saturate, and equal infinities give 0.
template <class T>
LBPKIT_INLINE Vec<T> gap(Vec<T> high, Vec<T> low) {
  if constexpr (std::is_floating_point_v<T>) {
    return xsimd::select(high == low, Vec<T>(0), high - low);
  } else if constexpr (std::is_signed_v<T>) {
    constexpr T kMost = std::numeric_limits<T>::max();
    return xsimd::select(high - low < T(0), Vec<T>(kMost), high - low);
  } else {
    return high - low;
  }
}

// A stage that takes the largest ends an opening, which lies below the original.
template <bool Largest, class T>
LBPKIT_INLINE Vec<T> finished(Vec<T> value, Finish finish, const uint8_t* original) {
  if (finish == Finish::none) return value;
  const Vec<T> bound = load_at<T>(original);
  if (finish == Finish::bound) return extreme<!Largest>(value, bound);
  return Largest ? gap(bound, value) : gap(value, bound);
}

// Neighbours are shifted in from the vectors either side, which is cheaper than unaligned loads.
template <bool Largest, int Spread, int Channels, class T>
LBPKIT_INLINE Vec<T> spread_out(Vec<T> before, Vec<T> here, Vec<T> after) {
  if constexpr (Spread == 0) {
    return here;
  } else {
    constexpr int kBytes = Spread * Channels * sizeof(T);
    const Vec<T> sides = extreme<Largest>(straddling<sizeof here - kBytes>(before, here),
                                          straddling<kBytes>(here, after));
    return extreme<Largest>(sides, spread_out<Largest, Spread - 1, Channels>(before, here, after));
  }
}

constexpr uintptr_t kPrefetchBytes = 2048;

// A few operands, whose rows stay in registers.
template <class T, bool Largest, int Count, int Spread, int Channels, Finish Last>
void few_extremes(const Span& span, const Extremes& pass) {
  constexpr ptrdiff_t kBytes = sizeof(Vec<T>);
  // Copies, since any store of bytes could change the originals as far as the compiler knows.
  Operand operands[Count];
  for (int i = 0; i < Count; ++i) operands[i] = pass.operands[i];
  uint8_t *const *const outs = span.rows, *const *const originals = pass.originals;
  const bool bare = Count <= kMaxSpreadTerms && pass.found_nan, has_edges = Spread && bare;
  const ptrdiff_t begin = span.begin, last = span.end - (has_edges ? 2 : 1) * kBytes;
  const ptrdiff_t step = pass.upwards ? -1 : 1, stop = pass.upwards ? -1 : span.row_count;
  const bool ragged = (last - begin) % kBytes != 0;
  const Vec<T> ignored = nothing<Largest, T>();
  Mask<T> nan(false);

  for (ptrdiff_t y = pass.upwards ? span.row_count - 1 : 0; y != stop; y += step) {
    const uint8_t* rows[Count];
    for (int i = 0; i < Count; ++i) rows[i] = operands[i].rows[y] + operands[i].offset;
    const uint8_t* original = Last != Finish::none || bare ? originals[y] : nullptr;
    uint8_t* out = outs[y];
    const auto gathered = [&](ptrdiff_t x) LBPKIT_LAMBDA {
      Vec<T> value = load_at<T>(rows[0] + x);
      for (int i = 1; i < Count; ++i) value = extreme<Largest>(value, load_at<T>(rows[i] + x));
      return value;
    };
    Vec<T> before = Spread && !bare ? gathered(begin - kBytes) : ignored, here = gathered(begin);
    const auto put = [&](ptrdiff_t x, Vec<T> after) LBPKIT_LAMBDA {
      const Vec<T> value =
          Spread ? spread_out<Largest, Spread, Channels>(before, here, after) : after;
      store(reinterpret_cast<T*>(out + x),
            Last == Finish::none ? value : finished<Largest>(value, Last, original + x));
      if constexpr (std::is_floating_point_v<T>) {
        if (bare) nan = nan | xsimd::isnan(load_at<T>(original + x));
      }
      before = here, here = after;
    };
    constexpr ptrdiff_t kAhead = Spread ? kBytes : 0;
    ptrdiff_t x = begin;
    do {
      if (bare) {
        prefetch(uintptr_t(rows[Count - 1] + x) + kPrefetchBytes);
        prefetch(uintptr_t(out + x) + kPrefetchBytes);
      }
      put(x, gathered(x + kAhead));
    } while ((x += kBytes) <= last);
    if (ragged) {
      if (Spread) before = gathered(last - kBytes), here = gathered(last);
      put(last, gathered(last + kAhead));
    }
    if (has_edges) put(last + kBytes, ignored);
  }
  if (bare) *pass.found_nan = xsimd::any(nan);
}

// A column of operands, for Rows rows from `y` on. They share all of it but the ends.
template <class T, bool Largest, int Spread, int Rows>
void column_extremes(const Span& span, const Extremes& pass, ptrdiff_t y) {
  constexpr ptrdiff_t kBytes = sizeof(Vec<T>);
  uint8_t* const* const rows = pass.operands[0].rows + y;
  const bool finishes = pass.finish == Finish::difference;
  uint8_t* const* const originals = finishes ? pass.originals + y : rows;
  uint8_t* const* const out = span.rows + y;
  const ptrdiff_t count = pass.count, offset = pass.operands[0].offset, end = span.end;
  struct Group {
    Vec<T> row[Rows];
  };
  const auto gathered = [&](ptrdiff_t x) LBPKIT_LAMBDA {
    const auto with = [&](Vec<T> value, ptrdiff_t row) LBPKIT_LAMBDA {
      return extreme<Largest>(value, load_at<T>(rows[row] + x + offset));
    };
    Group group;
    Vec<T> value = load_at<T>(rows[Rows - 1] + x + offset);
    for (ptrdiff_t i = Rows; i < count; ++i) value = with(value, i);
    group.row[Rows - 1] = value;
    LBPKIT_UNROLL
    for (int r = Rows - 2; r >= 0; --r) group.row[r] = with(group.row[r + 1], r);
    LBPKIT_UNROLL
    for (int r = 1; r < Rows; ++r)
      group.row[r] = extreme<Largest>(group.row[r], value = with(value, count + r - 1));
    return group;
  };
  for (ptrdiff_t x = span.begin; x < end;) {
    x = smaller(x, end - kBytes);
    Group before = Spread ? gathered(x - kBytes) : Group{}, here = Spread ? gathered(x) : Group{};
    for (; x + kBytes <= end; x += kBytes) {
      const Group after = gathered(Spread ? x + kBytes : x);
      Group values = after;
      LBPKIT_UNROLL
      for (int r = 0; r < (Spread ? Rows : 0); ++r)
        values.row[r] = spread_out<Largest, Spread, 1>(before.row[r], here.row[r], after.row[r]);
      if (finishes) {
        LBPKIT_UNROLL
        for (int r = 0; r < Rows; ++r)
          values.row[r] = finished<Largest>(values.row[r], Finish::difference, originals[r] + x);
      }
      LBPKIT_UNROLL
      for (int r = 0; r < Rows; ++r) store(reinterpret_cast<T*>(out[r] + x), values.row[r]);
      before = here, here = after;
    }
  }
}

// Many operands, taken for several vectors at a time.
template <class T, bool Largest, bool Heights>
void many_extremes(const Span& span, const Extremes& pass) {
  constexpr ptrdiff_t kBytes = sizeof(Vec<T>);
  const size_t count = pass.count;
  const uint8_t** const rows = pass.pointers;
  T* const heights = reinterpret_cast<T*>(rows + count);
  for (size_t i = 0; Heights && i < count; ++i) heights[i] = T(pass.operands[i].height);

  for (ptrdiff_t y = 0; y < span.row_count; ++y) {
    for (size_t i = 0; i < count; ++i) rows[i] = pass.operands[i].rows[y] + pass.operands[i].offset;
    const uint8_t* original = pass.finish == Finish::none ? rows[0] : pass.originals[y];
    const auto step = [&](ptrdiff_t x, auto vectors) LBPKIT_LAMBDA {
      const auto operand = [&](size_t i, int v) LBPKIT_LAMBDA {
        const Vec<T> value = load_at<T>(rows[i] + x + v * kBytes);
        return Heights ? value + heights[i] : value;
      };
      Vec<T> values[vectors];
      for (int v = 0; v < vectors; ++v) values[v] = operand(0, v);
      for (size_t i = 1; i < count; ++i) {
        for (int v = 0; v < vectors; ++v) values[v] = extreme<Largest>(values[v], operand(i, v));
      }
      for (int v = 0; v < vectors; ++v) {
        const ptrdiff_t at = x + v * kBytes;
        Vec<T> value = values[v];
        if constexpr (Heights) {
          const Vec<T> unreached(T(pass.unreached));
          value = xsimd::select(Largest ? value < unreached : value > unreached,
                                Vec<T>(T(pass.empty)), value);
          // Rounding can carry a float opening above the original.
          if (pass.finish == Finish::difference)
            value = finished<Largest>(value, Finish::bound, original + at);
        }
        store(reinterpret_cast<T*>(span.rows[y] + at),
              finished<Largest>(value, pass.finish, original + at));
      }
    };
    ptrdiff_t x = span.begin;
    for (; x + 4 * kBytes <= span.end; x += 4 * kBytes) step(x, Constant<4>{});
    for (; x < span.end; x += kBytes) step(smaller(x, span.end - kBytes), Constant<1>{});
  }
}

template <class T, bool Largest>
void choose_few_extremes(const Span& span, const Extremes& pass) {
  with_constant<1, 2, 3, 4, 5, 6, 7, 8>(int(pass.count), [&](auto count) {
    with_constant<0, 1, kMaxSpread>(pass.spread, [&](auto spread) {
      with_constant<1, 3>(pass.spread ? pass.channels : 1, [&](auto channels) {
        constexpr int kCount = decltype(count)::value, kSpread = decltype(spread)::value,
                      kChannels = decltype(channels)::value;
        if constexpr (kSpread ? kCount <= kMaxSpreadTerms &&
                                    kSpread <= most_spread(kChannels, sizeof(T))
                              : kChannels == 1) {
          // Without heights, an opening is within its bound already.
          pass.finish == Finish::difference
              ? few_extremes<T, Largest, kCount, kSpread, kChannels, Finish::difference>(span, pass)
              : few_extremes<T, Largest, kCount, kSpread, kChannels, Finish::none>(span, pass);
        }
      });
    });
  });
}

inline void extremes(const Span& span, PixelType type, const Extremes& pass) {
  if (span.begin >= span.end) return;
  with_work_type(type, [&](auto zero) {
    with_constant<0, 1>(pass.largest, [&](auto largest) {
      using T = decltype(zero);
      constexpr bool kLargest = decltype(largest)::value;
      if (pass.with_heights) {
        if constexpr (std::is_signed_v<T>) many_extremes<T, kLargest, true>(span, pass);
      } else if (pass.is_column && pass.count >= kRowsAtOnce) {
        with_constant<0, 1, kMaxSpread>(pass.spread, [&](auto spread) {
          constexpr int kSpread = decltype(spread)::value;
          ptrdiff_t y = 0;
          if constexpr (kSpread == 0) {  // spreading takes the registers that more rows would need
            constexpr int kRows = 2 * kRowsAtOnce;
            for (; pass.count >= kRows && y + kRows <= span.row_count; y += kRows)
              column_extremes<T, kLargest, 0, kRows>(span, pass, y);
          }
          for (; y + kRowsAtOnce <= span.row_count; y += kRowsAtOnce)
            column_extremes<T, kLargest, kSpread, kRowsAtOnce>(span, pass, y);
          for (; y < span.row_count; ++y) column_extremes<T, kLargest, kSpread, 1>(span, pass, y);
        });
      } else if (pass.count > 8) {
        many_extremes<T, kLargest, false>(span, pass);
      } else {
        choose_few_extremes<T, kLargest>(span, pass);
      }
    });
  });
}

// May write a vector past the end of each row.
inline void fill_rows(const Span& rows, PixelType type, double value) {
  with_work_type(type, [span = rows, value](auto zero) {
    using T = decltype(zero);
    const Vec<T> filler{T(value)};
    for (ptrdiff_t y = 0; y < span.row_count; ++y) {
      uint8_t* row = span.rows[y];
      for (ptrdiff_t x = span.begin; x < span.end; x += sizeof filler)
        store(reinterpret_cast<T*>(row + x), filler);
    }
  });
}

}  // namespace lbpkit::LBPKIT_TARGET
