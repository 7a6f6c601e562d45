"""Errors that a user can cause or mend."""

from tracer_core.model.recording import Span


class TracerError(Exception):
    """Its message is shown as it is, so it says what happened, to which file, and what to do."""


class UnreadableFootage(TracerError):
    """A camera's footage cannot be read for `span`, in wall time. The rest of it may be fine."""

    def __init__(self, message: str, camera: str, recording: int, span: Span) -> None:
        super().__init__(message, camera, recording, span)
        self.camera = camera
        self.recording = recording
        self.span = span

    def __str__(self) -> str:
        return str(self.args[0])


class DamagedFootage(UnreadableFootage):
    """The file opens, but holds no sound picture for `span`. From now on that is no footage."""


class Cancelled(Exception):
    """The user stopped the work. Raised from a progress callback or a search's checkpoint."""
