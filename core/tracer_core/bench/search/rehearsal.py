"""A published traversal played against the truth a window at a time, with no frame examined.

It follows the policy's own schedule and is far quicker, which makes tuning affordable.
"""

from collections import defaultdict
from random import Random

from tracer_core.bench.search.runs import Run
from tracer_core.bench.search.scene import FRAMES_PER_S, Appearance, Scene, frame_from
from tracer_core.bench.search.world import ScoreMatcher, TruthWorld
from tracer_core.model.recording import Span
from tracer_core.routes.network import RouteNetwork
from tracer_core.search.published.schedule import Schedule, Strategy
from tracer_core.search.published.settings import Settings

MOST_EXTRA_HITS = 30  # too low a threshold goes from look-alike to look-alike without end


class Rehearsal:
    """Giving up is not played out, so `frames_total` stops at the last hit."""

    def __init__(
        self, scene: Scene, network: RouteNetwork, strategy: Strategy, settings: Settings
    ) -> None:
        self._scene, self._network = scene, network
        self._strategy, self._settings = strategy, settings
        self._random = Random(scene.seed)
        self._hits = [scene.visits[0]]
        self._read: defaultdict[str, set[int]] = defaultdict(set)
        self._read[scene.query.moment.camera].add(scene.query.moment.pts)

    def run(self, horizon_s: float) -> Run:
        scene = self._scene
        seen_s: float | None = scene.query.moment.time_s
        to_last = frames = 0
        while seen_s is not None and len(self._hits) < len(scene.visits) + MOST_EXTRA_HITS:
            seen_s = self._hop(Span(seen_s, seen_s + horizon_s))
            if seen_s is not None:
                frames = sum(map(len, self._read.values()))
                to_last = frames if self._hits[-1] in scene.wanted else to_last
        found = sum(hit in scene.wanted for hit in self._hits)
        return Run(to_last, frames, len(scene.wanted), found, len(self._hits) - 1)

    def _hop(self, ahead: Span) -> float | None:
        """The time of the next hit."""
        path, world = [hit.camera for hit in self._hits], TruthWorld(self._scene)
        schedule = Schedule(self._strategy, self._settings, self._network, world, path, ahead)
        matching = {camera: self._matching(camera, ahead) for camera in schedule.upcoming}
        while any(matching[camera] for camera in schedule.upcoming):
            camera = schedule.sample(self._random)
            window = schedule.upcoming[camera]
            frames = range(
                frame_from(window.start_s), frame_from(window.end_s), self._settings.stride
            )
            near = [m for m in matching[camera] if m.first < frames.stop and m.stop > frames.start]
            for frame in frames if near else ():
                if shown := [each for each in near if each.shows_in(frame)]:
                    self._read[camera].update(range(frames.start, frame + 1, frames.step))
                    self._hits.append(max(shown, key=lambda each: each.score))
                    return frame / FRAMES_PER_S
            self._read[camera].update(frames)
            schedule.missed(camera)
        return None

    def _matching(self, camera: str, ahead: Span) -> list[Appearance]:
        least = ScoreMatcher(self._scene.conditions).least_score(self._settings.threshold)
        first, stop = frame_from(ahead.start_s), frame_from(ahead.end_s)
        present = self._scene.in_view(camera, first, stop, least)
        return [each for each in present if each not in self._hits]
