// One size of the pyramid: grey and two colour channels, each smoothed for three rings.
#pragma once

#include "core/images.hpp"
#include "core/workspace.hpp"
#include "kernels/pyramid_arguments.hpp"

namespace lbpkit {

constexpr int kOctaves = 4, kChannels = 3, kRings = 3;
constexpr Ring kRingOf[kRings] = {{1, 0, 2, 3, 8}, {2, 1, 5, 4, 3}, {4, 2, 1, 2, 11}};
constexpr ptrdiff_t kPad = 4;        // the edge is repeated this far
constexpr ptrdiff_t kRunSlack = 64;  // values

class Octave {
 public:
  // Its planes are laid out from `memory` on, which must have room for values(...).
  Octave(ptrdiff_t height, ptrdiff_t width, uint16_t* memory)
      : rows(height), columns(width), pitch(width + 2 * kPad), memory_(memory) {}

  // The first octave has five planes: its colour channels are there only to be halved.
  size_t values(int planes) const { return size_t(planes * plane_values()); }

  uint16_t* row(int channel, int ring, ptrdiff_t y) const {
    const int plane = ring == 0 ? channel : kChannels + 2 * channel + ring - 1;
    return memory_ + plane * plane_values() + kRunSlack + (y + kPad) * pitch + kPad;
  }

  void load(const Images& image, const Levels& levels, int white, int threads) const;
  void halve(const Octave& larger, int channel, int from_ring, int threads) const;
  void smooth(int channel, int ring) const;
  void fill(int channel, uint16_t value) const;

  // Rows in groups that stay in cache.
  ptrdiff_t band_rows() const { return std::min(4096 / pitch + 1, rows); }
  size_t bands() const { return size_t(ceil_divide(rows, band_rows())); }
  Rect band(size_t index) const {
    return Rect{ptrdiff_t(index) * band_rows(), 0, band_rows(), columns}.within(
        {0, 0, rows, columns});
  }
  Run run(int channel, int ring, const Rect& band) const {
    return {row(channel, ring, band.top), pitch, (band.rows - 1) * pitch + columns};
  }

  const ptrdiff_t rows, columns, pitch;

 private:
  ptrdiff_t plane_values() const { return (rows + 2 * kPad) * pitch + 2 * kRunSlack; }
  void pad(int channel, int ring) const;

  uint16_t* memory_;
};

}  // namespace lbpkit
