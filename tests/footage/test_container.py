import socket
import sys
from pathlib import Path

import av
import numpy as np
import pytest

from tests.videos import write_video
from tracer_core.footage.header import VideoHeader, read_header
from tracer_core.model.errors import TracerError

PLAYLIST = "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{}\n#EXT-X-ENDLIST\n"
CONCATENATION = "ffconcat version 1.0\nfile {}\n"


@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8"])
@pytest.mark.parametrize("script", [PLAYLIST, CONCATENATION], ids=["playlist", "concatenation"])
def test_a_playlist_opens_neither_an_address_nor_another_file(tmp_path, name, script):
    write_video(tmp_path / "other.ts", 3)
    with socket.create_server(("127.0.0.1", 0)) as server:
        for target in ("other.ts", f"http://127.0.0.1:{server.getsockname()[1]}/other.ts"):
            (tmp_path / name).write_text(script.format(target))
            with pytest.raises(TracerError, match="not a kind of video"):
                read_header(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("name", ["concat:09:00.mp4", "100% %03d.mp4", "Cầu 橋 جسر #1.mp4"])
def test_any_file_name_is_only_a_file_name(tmp_path, monkeypatch, name):
    if ":" in name and sys.platform == "win32":
        pytest.skip("Windows allows no colon in a name")
    write_video(tmp_path / "plain.mp4", 5).rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert read_header(Path(name)) == VideoHeader(96, 64, 0.5)


@pytest.mark.parametrize("content", [b"", b"not a video" * 99], ids=["empty", "text"])
def test_a_file_that_is_no_video_is_named_with_advice(tmp_path, content):
    (tmp_path / "clip.mp4").write_bytes(content)
    with pytest.raises(TracerError, match=r"clip\.mp4.*Export it"):
        read_header(tmp_path / "clip.mp4")


def test_sound_alone_is_no_video(tmp_path):
    with av.open(tmp_path / "voice.mkv", "w") as file:
        stream = file.add_stream("pcm_s16le", rate=8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 800), np.int16), "s16", "mono")
        silence.sample_rate = 8000
        file.mux(stream.encode(silence))
    with pytest.raises(TracerError, match="holds no pictures"):
        read_header(tmp_path / "voice.mkv")


def test_frames_past_the_size_limit_are_refused(tmp_path):
    with pytest.raises(TracerError, match=r"8208×16.*8192"):
        read_header(write_video(tmp_path / "wide.mp4", 1, size=(8208, 16)))
