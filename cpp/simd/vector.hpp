// Short names for xsimd on the instruction set being compiled.
#pragma once

// GCC 12 warns about its own AVX-512 header.
#if defined(__AVX512F__) && __GNUC__ == 12
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop
#endif

#include <cstring>
#include <limits>
#include <type_traits>
#include <xsimd/xsimd.hpp>

#include "kernels/arguments.hpp"

#ifdef _MSC_VER
#define LBPKIT_INLINE __forceinline
#define LBPKIT_LAMBDA
#define LBPKIT_UNROLL
#else
#define LBPKIT_INLINE inline __attribute__((always_inline))
#define LBPKIT_LAMBDA __attribute__((always_inline))
#define LBPKIT_UNROLL _Pragma("GCC unroll 64")
#endif

namespace lbpkit::LBPKIT_TARGET {

using Arch = xsimd::LBPKIT_ARCH;
template <class T>
using Vec = xsimd::batch<T, Arch>;
template <class T>
using Mask = xsimd::batch_bool<T, Arch>;
template <class T>
constexpr ptrdiff_t kLanes = Vec<T>::size;

template <class T>
LBPKIT_INLINE Vec<T> load(const T* from) {
  return Vec<T>::load_unaligned(from);
}

template <class T>
LBPKIT_INLINE void store(T* to, Vec<T> value) {
  value.store_unaligned(to);
}

// The same bits, as lanes of another type.
template <class To, class From>
LBPKIT_INLINE Vec<To> as(Vec<From> value) {
  return xsimd::bitwise_cast<To>(value);
}

// One value from an address of any alignment.
template <class T>
LBPKIT_INLINE T read(const void* from) {
  T value;
  memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
LBPKIT_INLINE T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
LBPKIT_INLINE T larger(T a, T b) {
  return a < b ? b : a;
}

template <int N>
using Constant = std::integral_constant<int, N>;

// Turns a run-time value into a template argument: calls `body` with the Constant that equals it.
template <int... Choices, class Body>
LBPKIT_INLINE void with_constant(int value, Body body) {
  ((value == Choices ? body(Constant<Choices>{}) : void()), ...);
}

// Calls `body` with a zero of the unsigned type that has `bytes` bytes.
template <class Body>
LBPKIT_INLINE void with_unsigned(size_t bytes, Body body) {
  if (bytes == 1) return body(uint8_t{});
  if (bytes == 2) return body(uint16_t{});
  if (bytes == 4) return body(uint32_t{});
  body(uint64_t{});
}

// Calls `body` with a zero of the type that holds levels of `bytes` bytes.
template <class Body>
LBPKIT_INLINE void with_level(size_t bytes, Body body) {
  bytes == 1 ? body(uint8_t{}) : body(uint16_t{});
}

}  // namespace lbpkit::LBPKIT_TARGET
