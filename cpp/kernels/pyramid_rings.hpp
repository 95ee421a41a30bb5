// What eight samples around each pixel say of it. lbpkit.reference.pyramid has the definitions.
#pragma once

#include "kernels/pyramid_arguments.hpp"
#include "simd/ops.hpp"

namespace lbpkit::LBPKIT_TARGET {

using Shorts = Vec<int16_t>;

// The shape with the highest score, and that shape together with its direction.
LBPKIT_INLINE void store_shapes(const Shorts (&d)[8], ptrdiff_t i, const RingMaps& maps) {
  const Shorts zero(0), one(1);
  const auto times = [](Shorts value, uint16_t fraction) LBPKIT_LAMBDA {
    return as<int16_t>(high_product(as<uint16_t>(value), Vec<uint16_t>(fraction)));
  };
  Shorts steepest = zero, slope = zero, direction = zero;
  LBPKIT_UNROLL
  for (int k = 0; k < 4; ++k) {
    const Shorts rise = d[k] - d[k + 4], size = xsimd::abs(rise);
    direction = xsimd::select(size > steepest, ((rise >> 15) & Shorts(4)) + Shorts(k), direction);
    steepest = xsimd::max(steepest, size);
    slope += size;
  }
  slope = (slope >> 1) + steepest;

  const Shorts east = d[0] + d[4], north_east = d[1] + d[5], north = d[2] + d[6],
               north_west = d[3] + d[7];
  const Shorts bend = east + north_east + north + north_west, peak = (bend >> 15) & one;
  const Shorts upright = east - north, slanted = north_east - north_west;
  const Shorts most = xsimd::max(xsimd::abs(upright), xsimd::abs(slanted)),
               least = xsimd::min(xsimd::abs(upright), xsimd::abs(slanted));
  const Shorts twist = xsimd::max(most, most - (most >> 3) + (least >> 1));
  const Shorts blob = times(xsimd::abs(bend), 43690), saddle = twist + times(twist, 21845);
  const Shorts line = times(blob, 46341) + times(saddle, 46341);
  const Shorts axis = xsimd::select(most > xsimd::abs(slanted), (upright >> 15) & Shorts(2),
                                    ((slanted >> 15) & Shorts(2)) + one);

  Shorts best = slope, shape = zero, oriented = direction;
  const auto offer = [&](Shorts score, Shorts plain, Shorts turned) LBPKIT_LAMBDA {
    shape = xsimd::select(score > best, plain, shape);
    oriented = xsimd::select(score > best, turned, oriented);
    best = xsimd::max(best, score);
  };
  offer(blob, peak + one, peak + Shorts(8));
  offer(line, peak + Shorts(3), (peak << 2) + axis + Shorts(10));
  offer(saddle, Shorts(5), axis + Shorts(18));
  if (maps.shape) store(maps.shape + i, as<uint16_t>(shape));
  if (maps.oriented_shape) store(maps.oriented_shape + i, as<uint16_t>(oriented));
}

inline void ring_maps(const Run& run, const Ring& ring, int16_t tolerance, const RingMaps& wanted) {
  const RingMaps maps = wanted;
  const uint16_t* const values = run.values;
  const ptrdiff_t pitch = run.pitch, length = run.length, radius = ring.radius,
                  inner = ring.diagonal;
  const Vec<uint16_t> nearest(ring.nearest), mixed(ring.mixed), farthest(ring.farthest);
  for (ptrdiff_t i = 0; i < length; i += kLanes<int16_t>) {
    const uint16_t* const at = values + i;
    const Shorts centre = as<int16_t>(load(at));
    const auto pixel = [&](ptrdiff_t offset)
                           LBPKIT_LAMBDA { return as<int16_t>(load(at + offset)) - centre; };
    const auto corner = [&](ptrdiff_t down, ptrdiff_t across) LBPKIT_LAMBDA {
      const uint16_t* first = at + inner * (down + across);
      const Vec<uint16_t> sum = load(first) * nearest +
                                (load(first + down) + load(first + across)) * mixed +
                                load(first + down + across) * farthest;
      return as<int16_t>(sum >> 4) - centre;
    };
    const Shorts d[8] = {pixel(radius),         corner(-pitch, 1), pixel(-radius * pitch),
                         corner(-pitch, -1),    pixel(-radius),    corner(pitch, -1),
                         pixel(radius * pitch), corner(pitch, 1)};
    const auto store_bits = [&](uint16_t* map, auto is_set) LBPKIT_LAMBDA {
      if (!map) return;
      Shorts code(0);
      LBPKIT_UNROLL
      for (int k = 7; k >= 0; --k) code = step_where<1>(is_set(d[k]), code + code);
      store(map + i, as<uint16_t>(code));
    };
    store_bits(maps.signs, [](Shorts rise) LBPKIT_LAMBDA { return rise > Shorts(-1); });
    store_bits(maps.above, [=](Shorts rise) LBPKIT_LAMBDA { return rise > Shorts(tolerance); });
    store_bits(maps.below, [=](Shorts rise) LBPKIT_LAMBDA { return Shorts(-tolerance) > rise; });
    if (maps.contrast) {
      Shorts sum(0);
      LBPKIT_UNROLL
      for (int k = 0; k < 8; ++k) sum += xsimd::abs(d[k]);
      store(maps.contrast + i, as<uint16_t>(sum));
    }
    if (maps.shape || maps.oriented_shape) store_shapes(d, i, maps);
  }
}

}  // namespace lbpkit::LBPKIT_TARGET
