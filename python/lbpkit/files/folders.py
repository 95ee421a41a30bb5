"""Finds the images in a folder."""

import os
from collections import deque
from collections.abc import Sized
from pathlib import Path


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


# Most of these are TIFF inside, where a decoder would find only the thumbnail.
CAMERA_RAW = _suffixes(
    "3fr arw cr2 cr3 crw dcr dng erf iiq kdc mos mrw nef nrw orf pef raf raw rw2 rwl sr2 srf "
    "srw x3f"
)
# Kinds that Pillow may not read are listed too, so that they are reported and not passed over.
IMAGE_SUFFIXES = CAMERA_RAW | _suffixes(
    "apng avif bmp btf czi dcm dds dib exr fit fits gif hdr heic heif hif j2c j2k jfif jp2 jpe "
    "jpeg jpf jpg jpx jxl lif lsm mpo nd2 ndpi pbm pcx pfm pgm png pnm ppm psd qoi ras sgi svs "
    "tga tif tiff webp"
)


def find_images(folder: str | os.PathLike[str]) -> list[str]:
    """The paths of the images in `folder` and its subfolders, in the order that `extract` uses.

    That is sorted by name, folder by folder. Images are known by their extension, in any case.
    Hidden files and folders are left out. Links are followed, but no folder is visited twice, and
    none that holds `folder` itself. A subfolder that cannot be listed stands in the result, so
    that reading it reports the failure.
    """
    root = os.fspath(folder)
    seen = {_identity(parent) for parent in Path(root).resolve().parents}
    found: list[str] = []
    waiting = deque([root])
    while waiting:
        current = waiting.popleft()
        try:
            identity = _identity(current)
            if identity in seen:
                continue
            seen.add(identity)
            with os.scandir(current) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            if current is root:
                raise
            found.append(current)
            continue
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if not _is_folder(entry):
                if suffix_of(entry.name) in IMAGE_SUFFIXES:
                    found.append(entry.path)
            elif entry.is_symlink():
                waiting.append(entry.path)  # last, so that a folder goes by its real name
            else:
                waiting.appendleft(entry.path)
    return sorted(found, key=lambda path: path.replace(os.sep, "\0"))


def suffix_of(name: str) -> str:
    return name[name.rfind(".") :].lower()


def _identity(path: str | Path) -> tuple[int, int]:
    status = Path(path).stat()
    return status.st_dev, status.st_ino


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link that leads to itself
        return False


def require_images(found: Sized, folder: object) -> None:
    if not len(found):
        raise ValueError(f"there are no image files in {folder} or its subfolders")
