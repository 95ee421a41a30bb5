// The few operations that xsimd lacks, or does slowly. This is the only file with intrinsics, and
// each operation ends in a form that NEON can take.
#pragma once

#include "simd/vector.hpp"

#if XSIMD_WITH_AVX512BW
#define LBPKIT_X86(operation) _mm512_##operation
#elif XSIMD_WITH_AVX2
#define LBPKIT_X86(operation) _mm256_##operation
#elif XSIMD_WITH_SSE2
#define LBPKIT_X86(operation) _mm_##operation
#endif

namespace lbpkit::LBPKIT_TARGET {

// Keeps a value in a register. GCC would otherwise load it again for each use.
template <class T>
LBPKIT_INLINE Vec<T> held(Vec<T> value) {
#if defined(LBPKIT_X86) && defined(__GNUC__)
  asm("" : "+v"(value.data));
#endif
  return value;
}

// value + Step in the lanes of `where`, for a Step of 1 or -1.
template <int Step, class T>
LBPKIT_INLINE Vec<T> step_where(Mask<T> where, Vec<T> value) {
#if XSIMD_WITH_AVX512BW
  const Vec<T> step{T(Step)};
  if constexpr (sizeof(T) == 1) return _mm512_mask_add_epi8(value, where, value, step);
  if constexpr (sizeof(T) == 2) return _mm512_mask_add_epi16(value, where, value, step);
  if constexpr (sizeof(T) == 4) return _mm512_mask_add_epi32(value, where, value, step);
#else
  const Vec<T> minus_one = xsimd::bitwise_cast(where);
  return Step > 0 ? value - minus_one : value + minus_one;
#endif
}

// (a * b) >> 16.
LBPKIT_INLINE Vec<uint16_t> high_product(Vec<uint16_t> a, Vec<uint16_t> b) {
#ifdef LBPKIT_X86
  return LBPKIT_X86(mulhi_epu16)(a, b);
#else
  const Vec<uint32_t> x = as<uint32_t>(a), y = as<uint32_t>(b), low(0xFFFF);
  return as<uint16_t>((((x & low) * (y & low)) >> 16) | (((x >> 16) * (y >> 16)) & ~low));
#endif
}

// Each lane holds two signed 16-bit halves: a.low * b.low + a.high * b.high.
LBPKIT_INLINE Vec<int32_t> pair_products(Vec<int32_t> a, Vec<int32_t> b) {
#ifdef LBPKIT_X86
  return LBPKIT_X86(madd_epi16)(a, b);
#else
  const int16x8_t x = vreinterpretq_s16_s32(a), y = vreinterpretq_s16_s32(b);
  return vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
#endif
}

LBPKIT_INLINE Vec<int32_t> pair_of(int low, int high) {
  return Vec<int32_t>(int32_t(uint32_t(high) << 16 | uint16_t(low)));
}

// The lanes of `first`, then those of `second`, at half the width. Each value must fit.
template <class Narrow, class Wide>
LBPKIT_INLINE Vec<Narrow> narrow(Vec<Wide> first, Vec<Wide> second) {
  static_assert(std::is_unsigned_v<Narrow> && sizeof(Wide) == 2 * sizeof(Narrow));
#ifdef LBPKIT_X86
  Vec<Narrow> packed;
  if constexpr (sizeof(Narrow) == 1) {
    packed = LBPKIT_X86(packus_epi16)(first, second);
  } else {
#if XSIMD_WITH_AVX2
    packed = LBPKIT_X86(packus_epi32)(first, second);
#else
    packed = _mm_packs_epi32(as<int32_t>(first << 16) >> 16, as<int32_t>(second << 16) >> 16);
#endif
  }
#if XSIMD_WITH_AVX512BW
  return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
#elif XSIMD_WITH_AVX2
  return _mm256_permute4x64_epi64(packed, 0xD8);
#else
  return packed;
#endif
#else
  Wide wide[kLanes<Narrow>];
  Narrow packed[kLanes<Narrow>];
  store(wide, first);
  store(wide + kLanes<Wide>, second);
  for (ptrdiff_t i = 0; i < kLanes<Narrow>; ++i) packed[i] = Narrow(wide[i]);
  return load(packed);
#endif
}

// The vector that starts `Bytes` into `first` and runs on into `second`.
template <int Bytes, class T>
LBPKIT_INLINE Vec<T> straddling(Vec<T> first, Vec<T> second) {
  const Vec<uint8_t> low = as<uint8_t>(first), high = as<uint8_t>(second);
#if XSIMD_WITH_AVX512BW
  if constexpr (Bytes % 4 == 0) {
    return as<T>(Vec<uint8_t>(_mm512_alignr_epi32(high, low, Bytes / 4)));
  } else {
    constexpr int kWords = Bytes / 16 * 4;
    const __m512i before = kWords == 0 ? low.data : _mm512_alignr_epi32(high, low, kWords);
    const __m512i after =
        kWords == 12 ? high.data : _mm512_alignr_epi32(high, low, (kWords + 4) % 16);
    return as<T>(Vec<uint8_t>(_mm512_alignr_epi8(after, before, Bytes % 16)));
  }
#elif XSIMD_WITH_AVX2
  const __m256i middle = _mm256_permute2x128_si256(low, high, 0x21);
  return as<T>(Vec<uint8_t>(Bytes < 16 ? _mm256_alignr_epi8(middle, low, Bytes % 16)
                                       : _mm256_alignr_epi8(high, middle, Bytes % 16)));
#else
  return as<T>(xsimd::slide_right<Bytes>(low) | xsimd::slide_left<sizeof low - Bytes>(high));
#endif
}

// The sum of the lanes of each of four vectors, all added in the same order.
template <class T>
LBPKIT_INLINE void add_up(const Vec<T> (&vectors)[4], T (&sums)[4]) {
#ifdef LBPKIT_X86
  const auto paired = [](Vec<T> first, Vec<T> second) LBPKIT_LAMBDA {
    const Vec<float> a = as<float>(first), b = as<float>(second);
    return as<double>(as<T>(Vec<float>(LBPKIT_X86(unpacklo_ps)(a, b))) +
                      as<T>(Vec<float>(LBPKIT_X86(unpackhi_ps)(a, b))));
  };
  const Vec<double> ab = paired(vectors[0], vectors[1]), cd = paired(vectors[2], vectors[3]);
  Vec<T> all = as<T>(Vec<double>(LBPKIT_X86(unpacklo_pd)(ab, cd))) +
               as<T>(Vec<double>(LBPKIT_X86(unpackhi_pd)(ab, cd)));
  if constexpr (kLanes<T> == 16) all += straddling<32>(all, all);
  if constexpr (kLanes<T> >= 8) all += straddling<16>(all, all);
  T lanes[kLanes<T>];
  store(lanes, all);
  memcpy(sums, lanes, sizeof sums);
#else
  for (int i = 0; i < 4; ++i) sums[i] = xsimd::reduce_add(vectors[i]);
#endif
}

// One vector of 16-bit lanes, from levels of either size. May read a whole vector.
template <class Level>
LBPKIT_INLINE Vec<uint16_t> load_widened(const Level* from) {
  if constexpr (sizeof(Level) == 2) {
    return load(from);
  } else {
#if XSIMD_WITH_AVX512BW
    return _mm512_cvtepu8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)));
#elif XSIMD_WITH_AVX2
    return _mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
#else
    return as<uint16_t>(xsimd::zip_lo(load(from), Vec<uint8_t>(0)));
#endif
  }
}

// The first or the second half of the lanes.
template <int Half>
LBPKIT_INLINE Vec<double> half_as_doubles(Vec<int32_t> values) {
#if XSIMD_WITH_AVX512BW
  return _mm512_cvtepi32_pd(Half ? _mm512_extracti64x4_epi64(values, 1)
                                 : _mm512_castsi512_si256(values));
#elif XSIMD_WITH_AVX2
  return _mm256_cvtepi32_pd(Half ? _mm256_extracti128_si256(values, 1)
                                 : _mm256_castsi256_si128(values));
#else
  int32_t lanes[kLanes<int32_t>];
  store(lanes, values);
  return Vec<double>::load_unaligned(lanes + Half * kLanes<double>);
#endif
}

// The lanes of `first`, then those of `second`.
LBPKIT_INLINE Vec<float> as_floats(Vec<double> first, Vec<double> second) {
#if XSIMD_WITH_AVX512BW
  return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(first)), _mm512_cvtpd_ps(second),
                            1);
#elif XSIMD_WITH_AVX2
  return _mm256_set_m128(_mm256_cvtpd_ps(second), _mm256_cvtpd_ps(first));
#else
  float lanes[kLanes<float>];
  first.store_unaligned(lanes);
  second.store_unaligned(lanes + kLanes<double>);
  return load(lanes);
#endif
}

LBPKIT_INLINE Vec<float> load_bytes_as_floats(const uint8_t* from) {
#if XSIMD_WITH_AVX512BW
  return _mm512_cvtepi32_ps(
      _mm512_cvtepu8_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))));
#elif XSIMD_WITH_AVX2
  return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(read<int64_t>(from))));
#else
  const Vec<uint8_t> bytes = as<uint8_t>(Vec<uint32_t>(read<uint32_t>(from))), none(0);
  return xsimd::to_float(
      as<int32_t>(xsimd::zip_lo(as<uint16_t>(xsimd::zip_lo(bytes, none)), as<uint16_t>(none))));
#endif
}

// A hint, so the address need not be valid.
LBPKIT_INLINE void prefetch([[maybe_unused]] uintptr_t address) {
#ifdef __GNUC__
  __builtin_prefetch(reinterpret_cast<const void*>(address));
#endif
}

// Three bytes into the low end of each lane; the top byte is arbitrary. Reads a whole vector.
LBPKIT_INLINE Vec<int32_t> load_triples(const uint8_t* from) {
#if XSIMD_WITH_AVX2
  const __m128i spread = _mm_setr_epi8(0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11);
#endif
#if XSIMD_WITH_AVX512BW
  const __m512i words = _mm512_setr_epi32(0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11);
  return _mm512_shuffle_epi8(_mm512_permutexvar_epi32(words, load(from)),
                             _mm512_broadcast_i32x4(spread));
#elif XSIMD_WITH_AVX2
  const __m256i words = _mm256_setr_epi32(0, 1, 2, 2, 3, 4, 5, 5);
  return _mm256_shuffle_epi8(_mm256_permutevar8x32_epi32(load(from), words),
                             _mm256_broadcastsi128_si256(spread));
#else
  int32_t lanes[kLanes<int32_t>];
  for (ptrdiff_t i = 0; i < kLanes<int32_t>; ++i) lanes[i] = read<int32_t>(from + 3 * i);
  return load(lanes);
#endif
}

}  // namespace lbpkit::LBPKIT_TARGET
