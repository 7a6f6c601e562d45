"""Past a stated limit, the program refuses with little memory and little work."""

import io
import re
import struct
import subprocess
import sys
import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from PIL import Image

from tests.videos import write_video
from tracer_core.footage import limits as frame_limits
from tracer_core.footage import photos
from tracer_core.simulate import gps, road_files
from tracer_core.site import limits
from tracer_core.vision import model_files
from tracer_core.workflow import match, review

resource = pytest.importorskip("resource")

MEMORY_BYTES, CPU_S = 1_000_000_000, 15
_CAPPED = f"""
import resource
resource.setrlimit(resource.RLIMIT_DATA, ({MEMORY_BYTES}, {MEMORY_BYTES}))
resource.setrlimit(resource.RLIMIT_CPU, ({CPU_S}, {CPU_S}))
from tracer_core.cli.main import main
main()
"""


def refusal(*arguments):
    command = [sys.executable, "-c", _CAPPED, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def table(path, header, row, count):
    path.write_text(header + "\n" + "".join(row.format(n) + "\n" for n in range(count)))
    return path


def test_too_many_cameras(tmp_path):
    cameras = table(tmp_path / "cameras.csv", "id", "c{}", 2_000_000)
    assert "over 5,000 rows" in refusal("site", "create", tmp_path / "site", "--cameras", cameras)
    assert not (tmp_path / "site").exists()


def test_too_many_rows_of_history(searched, tmp_path):
    row = "{},a,2026-03-02T08:00:00Z,2026-03-02T08:00:05Z"
    history = table(tmp_path / "history.csv", "vehicle,camera,enter,leave", row, 1_000_001)
    assert "over 1,000,000 rows" in refusal("history", "add", searched / "site", history)


def test_too_many_links(tmp_path):
    cameras = table(tmp_path / "cameras.csv", "id", "c{}", 501)
    create = "site", "create", tmp_path / "site", "--cameras", cameras
    assert "over 250,000 links" in refusal(*create)
    links = table(tmp_path / "links.csv", "from,to", "c0,c1", 250_001)
    assert "over 250,000 rows" in refusal(*create, "--links", links)


def test_too_many_queries(searched, tmp_path):
    row = "q{},a,2026-03-02T08:00:01Z,10,10,90,90"
    queries = table(tmp_path / "queries.csv", "query,camera,time,x1,y1,x2,y2", row, 100_001)
    message = refusal("search", searched / "site", tmp_path / "new.tracer", "--queries", queries)
    assert "over 100,000 rows" in message


@pytest.mark.parametrize(
    ("name", "command", "limit"),
    [
        ("cameras.csv", "site create site --cameras", "100 MB"),
        ("roads.osm", "simulate site --roads", "200 MB"),
        ("model.onnx", "models set --embedder", "2 GB"),
    ],
)
def test_too_large_a_file(name, command, limit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Path(name).open("wb") as file:
        file.truncate(3 * MEMORY_BYTES)
    assert limit in refusal(*command.split(), name)


@pytest.mark.parametrize(
    ("option", "name", "limit"),
    [("--cameras", "cameras.xlsx", "100 MB"), ("--footage", "export.zip", "100 times its size")],
)
def test_too_much_in_a_zip(option, name, limit, tmp_path):
    with ZipFile(tmp_path / name, "w", ZIP_DEFLATED) as archive:
        archive.writestr("v_20260302_080000.mp4", bytes(1000))
        archive.infolist()[0].file_size = 3 * MEMORY_BYTES  # as stated in its directory
    assert limit in refusal("site", "create", tmp_path / "site", option, tmp_path / name)


def test_too_many_photos(tmp_path):
    for first, last, limit in ((0, 5_001, "25,000,000 pairs"), (5_001, 20_001, "limit is 20,000")):
        for number in range(first, last):
            (tmp_path / f"{number}.jpg").touch()
        assert limit in refusal("match", tmp_path, tmp_path)


def test_too_large_a_frame(tmp_path):
    """The pictures say that they are 16,000 pixels a side, and so does the container."""
    video = tmp_path / "footage" / "gate" / "v_20260302_080000.avi"
    content = write_video(video, 3, codec="mjpeg", b_frames=0).read_bytes()
    for small, large in (
        (struct.pack(">HH", 64, 96), struct.pack(">HH", 16_000, 16_000)),
        (struct.pack("<II", 96, 64), struct.pack("<II", 16_000, 16_000)),
    ):
        assert small in content
        content = content.replace(small, large)
    video.write_bytes(content)
    message = refusal("site", "create", tmp_path / "site", "--footage", tmp_path / "footage")
    assert video.name in message and "8192" in message


def test_too_large_a_photo(tmp_path):
    Image.new("RGB", (8, 8)).save(small := io.BytesIO(), "PNG")
    png = small.getvalue()
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + png[24:29]
    photo = tmp_path / "car.png"
    photo.write_bytes(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])
    assert "120 megapixels" in refusal("plate", photo)


def test_the_page_of_limits_states_each_one():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text("utf-8")
    stated = {int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", page)}
    held = {value for name, value in vars(limits).items() if name.startswith("MAX_")}
    held |= {frame_limits.MAX_SIDE_PX, photos.MAX_PHOTO_PIXELS // 10**6, review.LONGEST_NOTE}
    held |= {match.MOST_PICTURES, match.MOST_PAIRS // 10**6, model_files.MOST_BYTES // 10**9}
    assert held | {gps._MOST_ROWS, road_files._LARGEST_FILE_MB} <= stated
