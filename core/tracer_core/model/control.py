"""Pausing, stepping and stopping a search from another thread."""

import threading

from tracer_core.model.errors import Cancelled


class SearchControl:
    """The search calls `checkpoint` before each round; any thread may call the rest."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._rounds_allowed: int | None = None  # None: run freely
        self._stopped = False
        self._hop: int | None = None
        self._to_hops_end = False

    def pause(self) -> None:
        self._allow(0)

    def resume(self) -> None:
        self._allow(None)

    def step(self) -> None:
        """Run one more round, then pause."""
        self._allow(1)

    def finish_hop(self) -> None:
        """Run until the first round of the next hop, then pause."""
        self._allow(None, to_hops_end=True)

    def note_round(self, hop: int) -> bool:
        """For the stream's reader to call at each round. True if it ends a `finish_hop`."""
        with self._changed:
            ended = self._to_hops_end and self._hop not in (None, hop)
            self._hop = hop
            if ended:
                self.pause()
            return ended

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def raise_if_stopped(self) -> None:
        if self._stopped:
            raise Cancelled

    def checkpoint(self) -> None:
        """Wait while paused, and raise `Cancelled` once stopped."""
        with self._changed:
            self._changed.wait_for(lambda: self._stopped or self._rounds_allowed != 0)
            self.raise_if_stopped()
            if self._rounds_allowed is not None:
                self._rounds_allowed -= 1

    def _allow(self, rounds: int | None, to_hops_end: bool = False) -> None:
        with self._changed:
            self._rounds_allowed, self._to_hops_end = rounds, to_hops_end
            self._changed.notify_all()
