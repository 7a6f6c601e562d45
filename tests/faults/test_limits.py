"""Past a stated limit, the program refuses with little memory and little work."""

import io
import re
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
from PIL import Image

from tests.videos import write_video
from tracer_core.footage import limits as frame_limits
from tracer_core.footage import photos
from tracer_core.site import limits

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


def test_too_large_a_table(tmp_path):
    with (tmp_path / "cameras.csv").open("wb") as file:
        file.truncate(3 * MEMORY_BYTES)
    assert "100 MB" in refusal("site", "create", tmp_path / "site", "--cameras", file.name)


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
    assert held | {frame_limits.MAX_SIDE_PX, photos.MAX_PHOTO_PIXELS // 10**6} <= stated
