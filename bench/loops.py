"""Numba loops, as peers where no library has the operation."""

import numba
import numpy as np


@numba.njit(inline="always")
def _nibble(one, two, four, eight, upper, lower):
    above = (one >= upper) + 2 * (two >= upper) + 4 * (four >= upper) + 8 * (eight >= upper)
    below = (one <= lower) + 2 * (two <= lower) + 4 * (four <= lower) + 8 * (eight <= lower)
    return above - below + 15


@numba.njit(nogil=True)
def co_rlbp_counts(image, threshold):
    """One pass, without branches or divisions, sharing the sums of three pixels along each row."""
    rows, columns = image.shape
    counts = np.zeros((3, 31, 31), np.int64)
    triples = np.zeros((8, columns), np.int32)
    for bottom in range(rows):
        for x in range(1, columns - 1):
            line = image[bottom]
            triples[bottom & 7, x] = np.int32(line[x - 1]) + line[x] + line[x + 1]
        y = bottom - 3
        if y < 3:
            continue
        up, row, down = image[y - 1], image[y], image[y + 1]
        n3, n2, n1 = triples[(y - 3) & 7], triples[(y - 2) & 7], triples[(y - 1) & 7]
        s0, s1, s2, s3 = (
            triples[y & 7],
            triples[(y + 1) & 7],
            triples[(y + 2) & 7],
            triples[bottom & 7],
        )
        # Unsigned indices spare Numba its check for negative ones.
        for step in range(columns - 6):
            w2, w1, x = np.uint64(step + 1), np.uint64(step + 2), np.uint64(step + 3)
            e1, e2 = np.uint64(step + 4), np.uint64(step + 5)
            upper, lower = np.int32(row[x]) + threshold, np.int32(row[x]) - threshold
            cross = _nibble(up[x], row[e1], down[x], row[w1], upper, lower)
            corner = _nibble(up[w1], up[e1], down[e1], down[w1], upper, lower)
            counts[0, np.uint64(cross), np.uint64(corner)] += 1

            west = np.int32(up[w2]) + up[w1] + row[w2] + row[w1] + down[w2] + down[w1]
            east = np.int32(up[e1]) + up[e2] + row[e1] + row[e2] + down[e1] + down[e2]
            cross = _nibble(n2[x] + n1[x], east, s1[x] + s2[x], west, 6 * upper, 6 * lower)
            corner = _nibble(
                n2[w1] + n1[w1], n2[e1] + n1[e1], s1[e1] + s2[e1], s1[w1] + s2[w1],
                6 * upper, 6 * lower,
            )  # fmt: skip
            counts[1, np.uint64(cross), np.uint64(corner)] += 1

            cross = _nibble(
                n3[x] + n2[x] + n1[x], n1[e2] + s0[e2] + s1[e2],
                s1[x] + s2[x] + s3[x], n1[w2] + s0[w2] + s1[w2], 9 * upper, 9 * lower,
            )  # fmt: skip
            corner = _nibble(
                n3[w2] + n2[w2] + n1[w2], n3[e2] + n2[e2] + n1[e2],
                s1[e2] + s2[e2] + s3[e2], s1[w2] + s2[w2] + s3[w2], 9 * upper, 9 * lower,
            )  # fmt: skip
            counts[2, np.uint64(cross), np.uint64(corner)] += 1
    return counts
