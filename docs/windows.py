"""Draws windows.png."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

# The (top, left, rows, columns) of the blocks NW, N and E. The others mirror them.
BLOCKS = {
    3: [(-1, -1, 1, 1), (-1, 0, 1, 1), (0, 1, 1, 1)],
    5: [(-2, -2, 2, 3), (-2, -1, 2, 3), (-1, 1, 3, 2)],
    7: [(-3, -3, 3, 3), (-3, -1, 3, 3), (-1, 1, 3, 3)],
}
COLOURS = {"NW": "#1c6fb8", "N": "#e8590c", "E": "#2b8a3e"}

figure = Figure(figsize=(9, 2.6), layout="constrained")
for axes, scale in zip(figure.subplots(1, 4), [*BLOCKS, None], strict=True):
    reach = (scale or 5) // 2
    for y, x in np.ndindex(2 * reach + 1, 2 * reach + 1):
        shade = "#495057" if y == x == reach else "white"
        axes.add_patch(Rectangle((x - reach - 0.5, y - reach - 0.5), 1, 1, fc=shade, ec="#ced4da"))
    for (name, colour), (top, left, rows, columns) in zip(
        COLOURS.items(), BLOCKS.get(scale, []), strict=False
    ):
        axes.add_patch(
            Rectangle((left - 0.5, top - 0.5), columns, rows, fc=f"{colour}40", ec=colour, lw=1.5)
        )
        shift = {"NW": -0.5, "N": 0.5, "E": 0}[name] * (scale == 5) * 2
        axes.text(
            left + (columns - 1) / 2 + shift,
            top + (rows - 1) / 2,
            name,
            ha="center",
            va="center",
            size=9,
        )
    if scale is None:
        axes.add_patch(Circle((0, 0), 2, fill=False, ec="#1c6fb8"))
        for k, point in enumerate(np.exp(-2j * np.pi * np.arange(8) / 8)):
            axes.plot(2 * point.real, 2 * point.imag, "o", color="#1c6fb8")
            axes.text(3 * point.real, 3 * point.imag, k, ha="center", va="center")
    axes.set(xlim=(-3.6, 3.6), ylim=(3.6, -3.6), aspect=1)
    axes.set_title(f"scale {scale}" if scale else "8 points, radius 2", size=11)
    axes.set_axis_off()
figure.savefig(Path(__file__).with_name("windows.png"), dpi=100)
