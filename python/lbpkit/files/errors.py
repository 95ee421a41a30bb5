"""The error for an image that cannot be used."""


class ImageError(ValueError):
    """An image could not be read or described. `source` names it, and `reason` says why."""

    def __init__(self, source: str, reason: str) -> None:
        super().__init__(source, reason)
        self.source = source
        self.reason = reason

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"
