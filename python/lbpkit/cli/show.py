"""`lbpkit show`."""

from pathlib import Path
from typing import Annotated

import typer

from .terminal import say


def show(
    image: Annotated[Path, typer.Argument(metavar="IMAGE", help="An image file.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .png, .pdf or .svg file.")],
    data_range: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="LOW HIGH", help="Black and white in a file of more than 8 bits."),
    ] = None,
) -> None:
    """Draw an image's code maps, its Co-RLBP matrices, and its top-hat with the crop box."""
    from .. import plot

    if output.exists() and output.samefile(image):
        raise ValueError(f"the output would overwrite {image}: give it another name")
    plot.save(plot.overview(image, data_range=data_range), output)
    say(f"Wrote {output}.")
