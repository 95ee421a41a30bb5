"""A scikit-learn transformer from images to features. Needs the extra ``sklearn``."""

from typing import Any

import numpy as np

from . import descriptors
from ._checks import items
from ._extras import needs_extra
from ._types import Array, Channels, DataRange
from .descriptors.registry import options_of
from .extraction import extract

with needs_extra("sklearn"):
    from sklearn.base import BaseEstimator, TransformerMixin

__all__ = ["TextureTransformer"]

_NESTED = "descriptor__"


class TextureTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns each image into one row of features. It learns nothing, so fitting is optional.

    `X` is a stack of images, or a list or one column of paths, arrays or PIL images. A search can
    set the descriptor's options as nested parameters, such as ``descriptor__threshold``.

    Parameters
    ----------
    descriptor : str or descriptor
        A name in `lbpkit.descriptors.BY_NAME`, or an object with its options.
    image_shape : (H, W) or (H, W, 3), optional
        Give it if each row of `X` is a flattened image.
    data_range, channels, threads
        As for `lbpkit.extract`.
    """

    def __init__(
        self,
        descriptor: str | descriptors.Descriptor = "co-rlbp",
        *,
        image_shape: tuple[int, ...] | None = None,
        data_range: DataRange | None = None,
        channels: Channels | None = None,
        threads: int | None = None,
    ) -> None:
        self.descriptor = descriptor
        self.image_shape = image_shape
        self.data_range = data_range
        self.channels = channels
        self.threads = threads

    def fit(self, X: Any, y: Any = None) -> TextureTransformer:
        """Only checks the descriptor."""
        descriptors.get(self.descriptor)
        return self

    def transform(self, X: Any) -> Array:
        """float32 ``(len(X), values)``."""
        images = self._images(X)
        features = extract(
            images, self.descriptor,
            data_range=self.data_range, channels=self.channels, threads=self.threads,
        )  # fmt: skip
        if hasattr(images, "__len__") and len(features) != len(images):
            raise ValueError(
                f"X has {len(images)} rows but {len(features)} images: each row must be one image. "
                "Put a single image in a list, and list a folder with lbpkit.find_images"
            )
        return features

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The descriptor's `feature_names`."""
        return np.array(descriptors.get(self.descriptor).feature_names, object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, also the descriptor's options."""
        parameters: dict[str, Any] = super().get_params(deep)
        if not deep:
            return parameters
        kind = (
            descriptors.BY_NAME.get(self.descriptor) if isinstance(self.descriptor, str) else None
        )
        options = options_of(kind() if kind else self.descriptor)
        return parameters | {_NESTED + name: value for name, value in options.items()}

    def set_params(self, **parameters: Any) -> TextureTransformer:
        """Descriptors are frozen, so setting one of their options replaces the descriptor."""
        nested = [name for name in parameters if name.startswith(_NESTED)]
        options = {name.removeprefix(_NESTED): parameters.pop(name) for name in nested}
        super().set_params(**parameters)
        if options:
            self.descriptor = descriptors.get(self.descriptor, **options)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.three_d_array = tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _images(self, X: Any) -> Any:
        if self.image_shape is not None:
            return np.reshape(X, (len(X), *items("image_shape", self.image_shape, "(H, W)")))
        if getattr(X, "ndim", None) != 2:
            return X
        table = np.asarray(X)
        if table.shape[1] != 1:
            raise ValueError(
                f"X has shape {table.shape}: pass image_shape= if its rows are flattened images, "
                "or else a stack of images or one column of them"
            )
        return list(table[:, 0])
