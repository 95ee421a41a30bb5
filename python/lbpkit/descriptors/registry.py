"""Descriptors by name, and as JSON."""

import dataclasses
import json
from typing import Any

from .._checks import one_of
from .base import BuiltIn, Descriptor
from .circle import LBP, ColorLBPVar
from .htd import HTD
from .pyramid import Photo, Texture, TextureRI
from .square import RLBP, CoLBP, CoRLBP

BY_NAME: dict[str, type[BuiltIn]] = {
    kind.name: kind
    for kind in (CoRLBP, CoLBP, RLBP, LBP, ColorLBPVar, HTD, Texture, TextureRI, Photo)
}

_PROTOCOL = ("name", "version", "parts", "metric", "feature_names", "__call__")


def get(descriptor: str | Descriptor, **options: Any) -> Descriptor:
    """The descriptor of that name with these options, or the given one with them changed.

    >>> get("co-rlbp", threshold=8).threshold
    8
    """
    if isinstance(descriptor, str):
        descriptor = BY_NAME[one_of("descriptor", descriptor, BY_NAME)]()
    elif isinstance(descriptor, type):
        raise TypeError(f"pass an instance, {descriptor.__name__}(), and not the class")
    elif not isinstance(descriptor, BuiltIn):
        missing = [name for name in _PROTOCOL if not hasattr(descriptor, name)]
        if missing:
            raise TypeError(f"{descriptor!r} is not a descriptor: it lacks {', '.join(missing)}")
    if not options:
        return descriptor
    known = options_of(descriptor)
    for option in options:
        if option not in known:
            raise ValueError(
                f"{descriptor.name} has no option {option!r}; it has: {', '.join(known) or 'none'}"
            )
    changed: Any = descriptor
    return dataclasses.replace(changed, **options)  # type: ignore[no-any-return]


def options_of(descriptor: object) -> dict[str, Any]:
    """A dataclass's fields are its options."""
    fields = dataclasses.fields(descriptor) if dataclasses.is_dataclass(descriptor) else ()
    return {field.name: getattr(descriptor, field.name) for field in fields}


def to_json(descriptor: Descriptor) -> str:
    """The name, version and options, as they are stored with vectors.

    An option that JSON cannot hold is stored as the name of its type.
    """
    stored = {
        "name": descriptor.name,
        "version": descriptor.version,
        "options": options_of(descriptor),
    }
    return json.dumps(stored, default=_plain)


def from_json(text: str) -> Descriptor:
    """The built-in descriptor that `to_json` described."""
    stored = json.loads(str(text))
    name, version = stored["name"], stored["version"]
    if name not in BY_NAME:
        raise ValueError(f"the vectors are from {name!r}, which is not built in: pass descriptor=")
    if version != BY_NAME[name].version:
        raise ValueError(
            f"the vectors are from version {version} of {name}, and this lbpkit computes version "
            f"{BY_NAME[name].version}: build them again from the images"
        )
    return get(name, **stored["options"])


def title(stored_json: str | None) -> str:
    """A stored descriptor in a few words, with the options that are not its defaults."""
    if stored_json is None:
        return "plain vectors"
    stored = json.loads(stored_json)
    kind = BY_NAME.get(stored["name"])
    usual: Any = json.loads(to_json(kind())) if kind else {"version": 1, "options": {}}
    words = [
        f"{option}={json.dumps(value)}"
        for option, value in stored["options"].items()
        if value != usual["options"].get(option)
    ]
    if stored["version"] != usual["version"]:
        words.append(f"version {stored['version']}")
    return f"{stored['name']} ({', '.join(words)})" if words else str(stored["name"])


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else type(value).__name__
