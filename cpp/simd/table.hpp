// The table of kernels. Each instruction set fills one; the rest of the code calls through it.
#pragma once

#include "kernels/arguments.hpp"
#include "kernels/circle_arguments.hpp"
#include "kernels/distance_arguments.hpp"
#include "kernels/morphology_arguments.hpp"
#include "kernels/pyramid_arguments.hpp"

namespace lbpkit {

struct KernelTable {
  const char* name;
  bool (*load_levels)(const PixelRows&, const Levels&, const LevelRows&);
  void (*copy_block)(const Block& from, const Block& to, size_t item_bytes);
  void (*transpose)(const Block& from, const Block& to, size_t item_bytes);
  void (*add_counts)(const uint32_t* counts, size_t bins, int copies, bool first, double* totals);
  void (*mix_totals)(const double* totals, size_t bins, size_t planes, const double* weights,
                     float* out);
  void (*add_weighted_row)(const void* levels, size_t level_bytes, ptrdiff_t columns, double weight,
                           bool first, double* sums);
  void (*shrink_row)(double* sums, const ShrinkOptions&, void* out);
  void (*square_means)(const Tile&, const SquareOptions&);
  void (*square_codes)(const Tile&, const SquareOptions&, const Codes&);
  const float* (*block_means)(const Tile&, const MeanOptions&);
  void (*circle_bits)(const Tile&, const Circle&, size_t word_bytes);
  void (*circle_mappings)(const Tile&, int count, const PatternOptions&, const Codes&);
  void (*circle_variance)(const Tile&, const Circle&, const VarianceOptions&, const Codes*);
  void (*skimage_bits)(const Tile&, const Circle&);
  void (*skimage_variance)(const Tile&, const Circle&, const Codes&);
  void (*level_codes)(const Tile&, uint16_t top, const Codes&);
  bool (*read_values)(const ValueRows&, PixelType work, uint8_t* const* rows, ptrdiff_t offset);
  void (*write_values)(const ValueRows&, PixelType work, uint8_t* const* rows);
  void (*fill_rows)(const Span&, PixelType, double value);
  void (*extremes)(const Span&, PixelType, const Extremes&);
  void (*count_above)(const Block&, size_t level_bytes, int threshold, uint32_t* by_row,
                      uint32_t* by_column);
  void (*pyramid_values)(const void* levels, size_t level_bytes, ptrdiff_t count, float gain,
                         uint16_t* out);
  void (*opponent_colours)(uint16_t* red, uint16_t* green, uint16_t* blue, ptrdiff_t count);
  void (*smooth)(const Run&, ptrdiff_t step, uint16_t* out);
  void (*halve_row)(const Run&, bool odd_rows, bool odd_columns, uint16_t* out);
  void (*ring_maps)(const Run&, const Ring&, int16_t tolerance, const RingMaps&);
  void (*append_digit)(const uint16_t* map, const uint16_t* other, ptrdiff_t length,
                       const DigitOptions&, bool first, uint16_t* indices);
  void (*count_indices)(const Block&, int copies, uint32_t* table);
  uint64_t (*sum_block)(const Block&);
  void (*distances)(const DistanceRows&, float* out);
  void (*product_bounds)(const ProductRows&, float* out);
};

// The table in use.
const KernelTable& kernels();

}  // namespace lbpkit
