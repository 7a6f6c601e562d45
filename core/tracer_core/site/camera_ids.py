"""Finding the camera that a table or a folder name refers to."""

import unicodedata
from collections.abc import Iterable

from tracer_core.model.errors import TracerError
from tracer_core.model.network import Camera

_MOST_LISTED = 12


def id_key(text: str) -> str:
    """Ids are the same whatever their letter case, padding or way of storing accents."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


class CameraIds:
    def __init__(self, cameras: Iterable[Camera]) -> None:
        self._by_key = {id_key(camera.id): camera for camera in cameras}

    def camera(self, written: str) -> Camera:
        if camera := self._by_key.get(id_key(written)):
            return camera
        raise TracerError(self.unknown(written))

    def unknown(self, written: str) -> str:
        ids = [camera.id for camera in self._by_key.values()]
        more = f" and {len(ids) - _MOST_LISTED} more" if len(ids) > _MOST_LISTED else ""
        listed = ", ".join(ids[:_MOST_LISTED])
        return f"There is no camera '{written}'. The cameras are: {listed}{more}."
