cmake_minimum_required(VERSION 3.21...4.0)
project(lbpkit LANGUAGES CXX)

option(LBPKIT_WERROR "Treat compiler warnings as errors" OFF)
option(LBPKIT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
find_package(OpenMP COMPONENTS CXX)

# The pythran wheel carries xsimd's headers. Ask at each configure: pip's path is temporary.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c "import pythran; print(pythran.get_include())"
  OUTPUT_VARIABLE XSIMD_INCLUDE_DIR OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
file(TO_CMAKE_PATH "${XSIMD_INCLUDE_DIR}" XSIMD_INCLUDE_DIR)
include_directories(cpp)
include_directories(SYSTEM "${XSIMD_INCLUDE_DIR}")

if(MSVC)
  add_compile_options(/W3 /fp:precise /bigobj $<$<BOOL:${LBPKIT_WERROR}>:/WX>)
else()
  # A fused multiply-add rounds differently, so results would depend on the instruction set.
  add_compile_options(-ffp-contract=off -Wall -Wextra -Wshadow $<$<BOOL:${LBPKIT_WERROR}>:-Werror>)
endif()
if(LBPKIT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
  add_compile_definitions(LBPKIT_SANITIZE)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB SOURCES CONFIGURE_DEPENDS
  cpp/bindings/*.cpp cpp/core/*.cpp cpp/morphology/*.cpp cpp/pyramid/*.cpp)
# NO_EXTRAS: link-time optimisation could move code between instruction sets.
pybind11_add_module(_core NO_EXTRAS ${SOURCES} cpp/simd/dispatch.cpp)

# Compiles every kernel for one instruction set, in a namespace of that name.
function(add_instruction_set name arch)
  cmake_parse_arguments(PARSE_ARGV 2 FLAGS "" "" "GNU;MSVC")
  add_library(kernels_${name} OBJECT cpp/simd/target.cpp)
  target_compile_definitions(kernels_${name} PRIVATE LBPKIT_TARGET=${name} LBPKIT_ARCH=${arch})
  if(MSVC)
    target_compile_options(kernels_${name} PRIVATE ${FLAGS_MSVC})
  else()
    target_compile_options(kernels_${name} PRIVATE -fno-trapping-math -fno-math-errno ${FLAGS_GNU})
  endif()
  if(LBPKIT_SANITIZE)
    # With these, every inlined vector is checked, and one file takes many minutes to compile.
    target_compile_options(kernels_${name} PRIVATE
      -fno-sanitize-address-use-after-scope -fno-sanitize=null,alignment,object-size,pointer-overflow
      $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
  endif()
  target_link_libraries(_core PRIVATE kernels_${name})
endfunction()

set(PROCESSOR "${CMAKE_SYSTEM_PROCESSOR}")
if(CMAKE_OSX_ARCHITECTURES)
  set(PROCESSOR "${CMAKE_OSX_ARCHITECTURES}")
endif()
if(PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  add_instruction_set(sse2 sse2)
  add_instruction_set(avx2 "fma3<xsimd::avx2>" GNU -mavx2 -mfma MSVC /arch:AVX2)
  add_instruction_set(avx512 avx512bw
    GNU -mavx512f -mavx512cd -mavx512dq -mavx512bw -mprefer-vector-width=512 MSVC /arch:AVX512)
elseif(PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  add_instruction_set(neon neon64)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # xsimd picks each NEON intrinsic from a tuple. Unless that is folded before the operation is
    # inlined, GCC takes many minutes over it.
    target_compile_options(kernels_neon PRIVATE -DXSIMD_INLINE_HPP -DXSIMD_INLINE=inline -Wno-psabi
      --param=early-inlining-insns=200 --param=max-early-inliner-iterations=4)
  endif()
else()
  message(FATAL_ERROR "lbpkit builds for x86-64 or 64-bit Arm, one at a time, not '${PROCESSOR}'")
endif()

if(OpenMP_CXX_FOUND)
  target_link_libraries(_core PRIVATE OpenMP::OpenMP_CXX)
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES OpenMP::OpenMP_CXX)
  check_cxx_source_compiles("
    #include <omp.h>
    #include <pthread.h>
    int main() { return omp_pause_resource_all(omp_pause_soft); }" LBPKIT_CAN_PAUSE_OPENMP)
  if(LBPKIT_CAN_PAUSE_OPENMP)
    target_compile_definitions(_core PRIVATE LBPKIT_CAN_PAUSE_OPENMP)
  endif()
endif()

install(TARGETS _core LIBRARY DESTINATION lbpkit)
