"""Images and folders as people save them."""

import os
import struct
import sys
import zlib
from functools import partial

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image

import lbpkit
from helpers import assert_same
from lbpkit import ImageError, _synthetic, descriptors
from lbpkit._picture import load_picture

GREY = _synthetic.texture("pebbles", 48, 0)[:40]
RGB = np.dstack([GREY, GREY[::-1], GREY[:, ::-1]])
DEEP = GREY * np.uint16(257)


def pillow(pixels, mode=None, **options):
    image = Image.fromarray(pixels)
    return lambda path: (image.convert(mode) if mode else image).save(path, **options)


def tiff(pixels, **options):
    return lambda path: tifffile.imwrite(path, pixels, **options)


def opencv(pixels):
    return lambda path: cv2.imwrite(str(path), pixels[..., ::-1] if pixels.ndim == 3 else pixels)


def saved(tmp_path, name, write):
    write(tmp_path / name)
    return tmp_path / name


SAME_PICTURE = [
    *((GREY, f"a.{kind}", pillow(GREY)) for kind in ("png", "tif", "bmp", "gif", "pgm")),
    *((GREY, "a.png", pillow(GREY, mode)) for mode in ("P", "LA", "RGB", "RGBA")),
    (GREY, "a.webp", pillow(GREY, lossless=True)),
    (GREY, "a.png", pillow(DEEP)),
    (GREY, "a.pgm", opencv(DEEP)),
    *((GREY, "a.tif", tiff(DEEP, byteorder=order)) for order in "<>"),
    (GREY, "a.tif", tiff(DEEP, compression="zlib", byteorder=">", tile=(16, 16))),
    (GREY, "a.tif", tiff(~DEEP, photometric="miniswhite")),
    (GREY, "a.tif", tiff(~GREY, photometric="miniswhite")),
    (GREY, "a.tif", tiff(np.float32(GREY / 255))),
    (GREY, "a.tif", tiff(np.float32(GREY / 255), byteorder=">")),
    (GREY, "a.tif", tiff(np.float32(GREY / 255), byteorder=">", compression="zlib")),
    (GREY, "a.jpg", pillow(GREY, format="PNG")),
    *((RGB, f"a.{kind}", pillow(RGB)) for kind in ("png", "tif", "bmp")),
    *((RGB, "a.tif", pillow(RGB, mode)) for mode in ("RGBA", "CMYK")),
    *((RGB, f"a.{kind}", opencv(RGB * np.uint16(257))) for kind in ("png", "tif", "ppm")),
    (RGB, "a.tif", tiff(np.moveaxis(RGB, 2, 0), photometric="rgb", planarconfig="separate")),
    *((GREY > 128, f"a.{kind}", pillow(GREY > 128)) for kind in ("png", "bmp", "pbm")),
    (GREY > 128, "a.tif", pillow(GREY > 128, compression="group4")),
]


@pytest.mark.parametrize(("pixels", "name", "write"), SAME_PICTURE)
def test_the_same_picture_gives_the_same_vector(tmp_path, pixels, name, write):
    path = saved(tmp_path, name, write)
    for descriptor in descriptors.BY_NAME:
        assert_same(
            lbpkit.extract(path, descriptor), lbpkit.extract(pixels, descriptor), descriptor
        )
    with Image.open(path) as image:
        assert_same(lbpkit.extract(image), lbpkit.extract(pixels))


@pytest.mark.parametrize(("name", "write", "pixels", "top"), [
    ("a.png", pillow, GREY * np.uint16(16) + 7, 4095),
    ("a.png", opencv, RGB * np.uint16(16) + 7, 4095),
    ("a.tif", opencv, RGB * np.uint16(16) + 7, 4095),
    ("a.tif", tiff, RGB * np.uint16(16) + 7, 4095),
    ("a.tif", tiff, GREY * np.int16(16), 4095),
    ("a.tif", tiff, GREY * np.int32(4000), 2**20),
    ("a.tif", partial(tiff, byteorder=">", compression="zlib"), GREY * np.int16(16), 4095),
    ("a.tif", partial(tiff, byteorder=">", compression="zlib"), GREY * np.int32(4000), 2**20),
    ("a.tif", partial(tiff, byteorder=">", compression="zlib"), GREY * np.float32(3), 765),
    ("a.tif", tiff, GREY * np.uint32(2**24), 2**32 - 1),
    ("a.tif", tiff, GREY * np.float32(3), 765),
])  # fmt: skip
def test_other_depths_need_their_range_and_keep_every_bit(tmp_path, name, write, pixels, top):
    path = saved(tmp_path, name, write(pixels))
    with pytest.raises(ImageError, match="data_range"):
        lbpkit.extract(path)
    np.testing.assert_array_equal(load_picture(path, (0, top)).pixels, pixels)
    assert_same(
        lbpkit.extract(path, data_range=(0, top)), lbpkit.extract(pixels, data_range=(0, top))
    )


def test_a_few_hot_pixels_do_not_set_the_range(tmp_path):
    pixels = GREY * np.uint16(16)
    pixels[0, :5] = 65535
    with pytest.raises(ImageError, match="data_range"):
        lbpkit.extract(saved(tmp_path, "a.png", pillow(pixels)))


@pytest.mark.parametrize(("mode", "options"), [("CMYK", {}), ("RGB", {"progressive": True})])
def test_kinds_of_jpeg(tmp_path, mode, options):
    path = saved(tmp_path, "a.jpg", pillow(RGB, mode, quality=100, subsampling=0, **options))
    assert abs(load_picture(path).pixels.astype(int) - RGB).max() <= 4


def test_transparent_pixels_are_white(tmp_path):
    shown = GREY > 128
    path = saved(tmp_path, "a.png", pillow(np.dstack([RGB, shown * np.uint8(255)])))
    assert_same(load_picture(path).pixels, np.where(shown[..., None], RGB, 255))
    path = saved(tmp_path, "a.gif", pillow(GREY * shown, transparency=0))
    assert_same(lbpkit.extract(path), lbpkit.extract(np.where(shown, GREY, 255)))


@pytest.mark.parametrize("compression", [None, "zlib"])
def test_signed_bytes_keep_their_order(compression, tmp_path):
    path = saved(tmp_path, "a.tif", tiff((GREY ^ 128).view("i1"), compression=compression))
    with pytest.raises(ImageError, match="data_range"):
        lbpkit.extract(path)
    assert_same(lbpkit.extract(path, data_range=(-128, 127)), lbpkit.extract(GREY))


@pytest.mark.parametrize("kind", ["png", "tif", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation(tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    stored = [RGB, RGB[:, ::-1], RGB[::-1, ::-1], RGB[::-1], RGB.swapaxes(0, 1), np.rot90(RGB),
              np.rot90(RGB)[:, ::-1], np.rot90(RGB, -1)][orientation - 1]  # fmt: skip
    path = saved(tmp_path, f"a.{kind}", pillow(stored, exif=exif, lossless=True))
    assert_same(load_picture(path).pixels, RGB)


def test_photographs_in_each_orientation(data):
    pictures = [load_picture(path).pixels for path in lbpkit.find_images(data / "exif_orientation")]
    assert len(pictures) == 9
    for picture in pictures:  # each has its own number printed on it, and its own JPEG noise
        views = (picture, picture[::-1], picture[:, ::-1], picture[::-1, ::-1])
        upright, *flipped = (abs(view.astype(np.int16) - pictures[1]).mean() for view in views)
        assert upright < min(flipped) / 5


def test_the_png_suite_equals_opencv_on_white(data):
    for path in lbpkit.find_images(data / "pngsuite"):
        theirs = np.atleast_3d(cv2.imread(path, cv2.IMREAD_UNCHANGED))
        theirs = theirs / np.iinfo(theirs.dtype).max
        if theirs.shape[2] == 4:
            theirs = 1 + (theirs[..., :3] - 1) * theirs[..., 3:]
        ours = np.atleast_3d(load_picture(path).pixels)
        ours = ours / np.iinfo(ours.dtype).max
        if os.path.basename(path) in ("tbbn0g04.png", "tbwn0g16.png"):  # OpenCV ignores a grey key
            theirs[theirs == theirs[0, 0]] = 1
        np.testing.assert_allclose(
            *np.broadcast_arrays(ours, theirs[..., ::-1]), 0, 1.1 / 255, err_msg=path
        )


@pytest.mark.parametrize("kind", ["tif", "gif", "webp", "png"])
def test_many_frames_are_never_cut_to_one(tmp_path, kind):
    write = pillow(GREY, save_all=True, append_images=[Image.fromarray(~GREY)])
    with pytest.raises(ImageError, match="2 pages or frames"):
        lbpkit.extract(saved(tmp_path, f"a.{kind}", write))


def test_a_stack_behind_one_page_is_not_cut_to_one(tmp_path):
    write = tiff(np.stack([GREY] * 5), imagej=True, truncate=True)
    with pytest.raises(ImageError, match="5 pages or frames"):
        lbpkit.extract(saved(tmp_path, "a.tif", write))


@pytest.mark.parametrize("kind", ["jpg", "png", "gif", "bmp", "tif", "webp"])
def test_a_truncated_file_is_an_error(tmp_path, kind):
    path = saved(tmp_path, f"a.{kind}", pillow(RGB))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(ImageError, match="damaged"):
        lbpkit.extract(path)


def test_too_many_pixels_are_refused_from_the_header(tmp_path):
    path = saved(tmp_path, "a.png", pillow(GREY))
    with pytest.raises(ImageError, match="max_pixels"):
        lbpkit.extract(path, max_pixels=1000)
    content = bytearray(path.read_bytes())
    content[16:24] = struct.pack(">II", 100_000, 100_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    path.write_bytes(content)
    with pytest.raises(ImageError, match="100000×100000"):
        lbpkit.extract(path)


def test_pillows_own_limit_does_not_apply_and_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert_same(lbpkit.extract(saved(tmp_path, "a.tif", pillow(GREY))), lbpkit.extract(GREY))
    assert Image.MAX_IMAGE_PIXELS == 100


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's links and file names")
def test_an_untidy_folder(tmp_path):
    names = ["A.PNG", os.fsdecode(b"caf\xe9.png"), "sub dir/é.Jpeg"]
    for name in [*names, ".hidden.png", "._A.PNG", ".cache/b.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        pillow(GREY, format="PNG")(tmp_path / name)
    (tmp_path / "Thumbs.db").write_text("x")
    (tmp_path / "sub dir" / "loop").symlink_to(tmp_path)
    (tmp_path / "self").symlink_to("self")
    assert lbpkit.find_images(tmp_path) == [str(tmp_path / name) for name in names]
    assert len(lbpkit.extract(tmp_path)) == 3

    (tmp_path / "phone.HEIC").write_bytes(b"\0\0\0\x18ftypheic")
    pillow(GREY, format="TIFF")(tmp_path / "camera.nef")
    os.mkfifo(tmp_path / "pipe.png")
    with pytest.warns(UserWarning, match="skipped") as shown:
        assert np.isnan(lbpkit.extract(tmp_path, errors="skip")[:, 0]).sum() == 3
    assert len(shown) == 3
