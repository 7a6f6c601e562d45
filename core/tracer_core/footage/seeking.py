"""A file's packets from any keyframe on, numbered as its index numbers them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import av
import numpy as np
from av.packet import Packet
from av.video.stream import VideoStream

from tracer_core.footage.container import INDEXED_FORMATS, format_of, open_video
from tracer_core.footage.packets import PacketTable
from tracer_core.footage.scan import picture_packets, position_of

# After a seek into an MPEG stream, the first frames may be cut in the wrong places.
_RUN_UP_PACKETS = 2


class PacketSource:
    """Packets are known by their position in the file, since timestamps may repeat or be absent."""

    def __init__(self, path: Path, table: PacketTable) -> None:
        self._path = path
        self._table = table
        self._placed = np.flatnonzero(table.positions >= 0)
        self._container, self.stream = open_video(path)
        self._format = format_of(self._container)

    def close(self) -> None:
        self._container.close()

    def reopen(self, from_byte: int = 0) -> None:
        """This also gives a new decoder."""
        container, self.stream = open_video(self._path, from_byte)
        self._container.close()
        self._container = container

    def packets_from(self, keyframe: int) -> Iterator[tuple[int, "Packet[VideoStream]"]]:
        """They end early if the file no longer matches its index."""
        number, sizes = int(self._table.keyframes[keyframe]), self._table.sizes
        place = int(np.searchsorted(self._placed, number, side="right")) - 1
        for _ in self._seeks(keyframe, place):
            if packets := self._skip_to(keyframe, place):
                for later, packet in zip(range(number, len(sizes)), packets, strict=False):
                    if packet.size != sizes[later]:
                        return
                    yield later, packet
                return

    def _seeks(self, keyframe: int, place: int) -> Iterator[None]:
        """Go to one spot after another. Formats seek by either timestamp, and some land late."""
        if self._format in INDEXED_FORMATS:
            earlier = self._table.seek_times[max(keyframe - 1, 0)]
            for time in (*self._table.seek_times[keyframe], *earlier):
                with suppress(av.FFmpegError):
                    if time is not None:
                        self._container.seek(time, stream=self.stream)
                        yield
        elif self._format == "dhav":  # its own seek reads the file from the start
            self.reopen(int(self._table.positions[self._placed[place]]))
            yield
        elif place >= _RUN_UP_PACKETS:
            position = int(self._table.positions[self._placed[place - _RUN_UP_PACKETS]])
            with suppress(av.FFmpegError):
                self._container.seek(position, unsupported_byte_offset=True)
                yield
        self.reopen()
        yield

    def _skip_to(self, keyframe: int, place: int) -> Iterator["Packet[VideoStream]"] | None:
        """Find the last packet up to the keyframe that has a position, and count on from it."""
        number = int(self._table.keyframes[keyframe])
        # In ASF, several frames share a position.
        pts = self._table.seek_times[keyframe][0] if self._format == "asf" else None
        packets = picture_packets(self._container, self.stream)
        if place < 0:
            from_keyframe = (chain([each], packets) for each in packets if each.is_keyframe)
            return islice(next(from_keyframe, ()), number, None)
        anchor = int(self._placed[place])
        for packet in packets:
            if position_of(packet) == self._table.positions[anchor] and pts in (None, packet.pts):
                return islice(chain([packet], packets), number - anchor, None)
            if position_of(packet) > self._table.positions[anchor]:
                break
        return None
