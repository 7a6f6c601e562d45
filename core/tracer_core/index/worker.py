"""Models in a process of their own that also crawls, so that no frame crosses to the caller."""

from collections.abc import Callable
from typing import TypeVar

from tracer_core.model.progress import OnProgress
from tracer_core.model.vision import Vision
from tracer_core.vision.worker import VisionWorker

Result = TypeVar("Result")


class CrawlWorker(VisionWorker):
    """Make one for the crawl and close it afterwards: a piece keeps it busy for seconds."""

    def run(self, job: Callable[[Vision], Result], on_wait: OnProgress) -> Result:
        """`on_wait` is called ten times a second. If it raises, the process is killed."""
        result: Result = self._ask(job, on_wait)
        return result
