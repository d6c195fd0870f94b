import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from gazeline.errors import GazelineError
from gazeline.media.images import read_image, write_image
from tests.media.clips import difference, picture

RGB = picture()
GREY = np.asarray(Image.fromarray(RGB).convert("L"))


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tiff", ".avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientations(tmp_path, suffix, orientation):
    stored, path = Image.fromarray(RGB), tmp_path / f"photo{suffix}"
    stored.getexif()[0x0112] = orientation
    upright = np.asarray(ImageOps.exif_transpose(stored))
    stored.save(path, exif=stored.getexif(), **({} if suffix == ".tiff" else {"quality": 95}))
    assert difference(read_image(path), upright) < 4


@pytest.mark.parametrize(
    ("mode", "name", "tolerance"),
    [("RGBA", "a.png", 0), ("P", "a.png", 20), ("CMYK", "a.jpg", 5), ("RGB", "données 视线.BMP", 0)],
)
def test_colour_modes(tmp_path, mode, name, tolerance):
    Image.fromarray(RGB).convert(mode).save(tmp_path / name)
    assert difference(read_image(tmp_path / name), RGB) <= tolerance


@pytest.mark.parametrize("name", ["a.png", "a.tiff", "a.pgm"])
@pytest.mark.parametrize("grey", [GREY, GREY.astype(np.uint16) * 257], ids=["8 bits", "16 bits"])
def test_grey(tmp_path, name, grey):
    Image.fromarray(grey).save(tmp_path / name)
    assert np.array_equal(read_image(tmp_path / name), np.dstack([GREY] * 3))


@pytest.mark.parametrize("name", ["a.png", "a.tiff"])
def test_16_bit_colour(tmp_path, name):
    cv2.imwrite(str(tmp_path / name), RGB[..., ::-1].astype(np.uint16) * 257)
    assert np.array_equal(read_image(tmp_path / name), RGB)


def test_a_portrait_heic_is_turned_once(request):
    # Made with pillow-heif from `picture()` and EXIF orientation 6; the library that reads it cannot write.
    assert difference(read_image(request.path.with_name("portrait.heic")), np.rot90(RGB, -1)) < 5


def test_bad_files_are_named_with_their_cause(tmp_path):
    write_image(tmp_path / "whole.jpg", RGB)
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "whole.jpg").read_bytes()[:-300])
    (tmp_path / "text.jpg").write_text("hello")
    for name, cause in [("cut", "truncated"), ("text", "not an image"), ("absent", "No such file")]:
        with pytest.raises(GazelineError, match=f"{name}.jpg: .*{cause}"):
            read_image(tmp_path / f"{name}.jpg")


@pytest.mark.parametrize("size", [(12_000, 12_000), (60_000, 60_000), (40_000, 10)])
def test_a_huge_picture_is_refused_from_its_header(tmp_path, size):
    write_image(tmp_path / "a.png", RGB)
    png = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", *size) + png[24:29]
    (tmp_path / "a.png").write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    with pytest.raises(GazelineError, match="limit of 120 megapixels"):
        read_image(tmp_path / "a.png")
