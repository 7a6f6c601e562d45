import numpy as np
import pytest
from PIL import ExifTags, Image

from tracer_core.footage.photos import read_photo
from tracer_core.model.errors import TracerError

RED, BLUE = (0, 0, 255), (255, 0, 0)


def flag():
    """64 wide and 32 high: red on the left, blue on the right."""
    photo = Image.new("RGB", (64, 32), "blue")
    photo.paste("red", (0, 0, 32, 32))
    return photo


@pytest.mark.parametrize("suffix", ["jpg", "png", "heic", "webp", "tif"])
def test_a_photo_is_turned_once_as_its_exif_says(tmp_path, suffix):
    exif, path = Image.Exif(), tmp_path / f"Straße 1.{suffix}"
    exif[ExifTags.Base.Orientation] = 6  # a quarter turn clockwise
    flag().save(path, exif=exif.tobytes())
    picture = read_photo(path)
    assert picture.shape == (64, 32, 3)
    assert picture[[8, 56], 16] == pytest.approx(np.array([RED, BLUE]), abs=12)


@pytest.mark.parametrize(("mode", "name"), [("CMYK", "a.jpg"), ("P", "a.gif"), ("RGBA", "a.png")])
def test_other_colour_forms_keep_their_colours(tmp_path, mode, name):
    flag().convert(mode).save(tmp_path / name)
    assert read_photo(tmp_path / name)[16, 8] == pytest.approx(RED, abs=6)


@pytest.mark.parametrize("levels", [np.uint8([[0, 51, 255]]), np.uint16([[0, 13107, 65535]])])
def test_grey_of_either_depth_keeps_its_tones(tmp_path, levels):
    Image.fromarray(levels).save(tmp_path / "grey.png")
    assert read_photo(tmp_path / "grey.png").tolist() == [[[0] * 3, [51] * 3, [255] * 3]]


def test_what_is_transparent_is_white(tmp_path):
    Image.new("RGBA", (2, 2), (0, 0, 0, 0)).save(tmp_path / "cut out.png")
    assert (read_photo(tmp_path / "cut out.png") == 255).all()


def test_a_huge_photo_is_refused_from_its_header(tmp_path):
    path = tmp_path / "huge.png"
    Image.new("1", (12_000, 11_000)).save(path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(TracerError, match="120 megapixels"):
        read_photo(path)


@pytest.mark.parametrize("suffix", ["jpg", "png", "heic"])
def test_a_file_cut_short_is_refused(tmp_path, suffix):
    path = tmp_path / f"short.{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[:1200])
    with pytest.raises(TracerError, match=f"short.{suffix} is"):
        read_photo(path)


def test_a_missing_file_and_a_document_are_named(tmp_path):
    with pytest.raises(TracerError, match=r"Cannot open .*gone"):
        read_photo(tmp_path / "gone.jpg")
    (tmp_path / "notes.jpg").write_text("a white van")
    with pytest.raises(TracerError, match=r"notes\.jpg is not a picture"):
        read_photo(tmp_path / "notes.jpg")
