"""The descriptors for search: patterns, shapes and colours over three octaves."""

from abc import abstractmethod
from dataclasses import dataclass

from .._picture import Picture
from .._pyramid import Recipe
from .._types import Array
from . import recipes
from .base import WholeImage


@dataclass(frozen=True, kw_only=True)
class Pyramid(WholeImage):
    """Its vector has unit length, so that a dot product or L2 ranks as its cosine does."""

    metric = "cosine"

    @property
    @abstractmethod
    def _recipe(self) -> Recipe: ...

    def _cell_parts(self) -> tuple[int, ...]:
        return (sum(self._recipe.sizes),)

    def _cell_names(self) -> list[str]:
        blocks = zip(self._recipe.blocks, self._recipe.sizes, strict=True)
        return [f"{block.name}_{index}" for block, size in blocks for index in range(size)]

    def _describe_whole(self, picture: Picture, threads: int | None) -> Array:
        return self._recipe(picture, threads)


@dataclass(frozen=True, kw_only=True)
class Texture(Pyramid):
    """``texture``: for grey or colour textures that are seen the same way up.

    It stands moderate changes of scale and light. See `BuiltIn` for `cells`, `resize` and
    `data_range`.
    """

    name = "texture"

    @property
    def _recipe(self) -> Recipe:
        return recipes.texture()


@dataclass(frozen=True, kw_only=True)
class TextureRI(Pyramid):
    """``texture-ri``: for textures at any angle. A quarter turn or a mirror changes no value.

    See `BuiltIn` for `cells`, `resize` and `data_range`.
    """

    name = "texture-ri"

    @property
    def _recipe(self) -> Recipe:
        return recipes.texture_ri()


@dataclass(frozen=True, kw_only=True)
class Photo(Pyramid):
    """``photo``: for photographs, by their textures, colours and layout.

    Images are first shrunk to 256 pixels, so that an original matches its thumbnail. See `BuiltIn`
    for `cells`, `resize` and `data_range`.
    """

    name = "photo"
    resize: int | None = 256

    @property
    def _recipe(self) -> Recipe:
        return recipes.photo()
