"""The commands of an analyst's job, each timed from the start of its process to its end."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tracer_core.bench.overall.figures import Click, Figure
from tracer_core.bench.overall.metering import Metered, run_module
from tracer_core.model.times import format_time

INDEXED_S = 90


@dataclass(frozen=True)
class Commands:
    """`folder` holds a city's files, and takes all that the commands write."""

    folder: Path
    click: Click

    @property
    def site(self) -> Path:
        return self.folder / "site"

    @property
    def case(self) -> Path:
        return self.folder / "commands.tracer"

    def run(self, *arguments: object) -> Metered:
        return run_module("tracer_core.cli.main", arguments, self.folder / "home")

    def importing(self) -> Iterator[Figure]:
        site, folder = self.site, self.folder
        files = {"cameras": "cameras.csv", "links": "links.csv", "roads": "roads.geojson"}
        tables = [f"--{option}={folder / name}" for option, name in files.items()]
        yield from self._each(
            ("Import", "site", "create", site, *tables, "--footage", folder / "footage"),
            ("Hash the footage", "footage", "hash", site),
            ("Rescan", "footage", "add", site),
            ("List the site", "site", "show", site, "--json"),
        )

    def following(self) -> Iterator[Figure]:
        site, case, camera = self.site, self.case, self.click.camera
        yield self.run("frame", site, camera, self._time(), self._out("png")).figure("Save a frame")
        search = self.run("search", site, case, "--camera", camera, *self._vehicle(), "--json")
        yield search.figure("Search, giving up included")
        [found] = json.loads(search.output)
        yield Figure("Frames in that search", found["frames_examined"], "frames", 0, 0)
        if found["hits"]:
            yield self.run("review", case, 1, 1, "--confirm", "--basis=mark").figure(
                "Confirm a hit"
            )
        yield from self._each(
            ("PDF report", "report", case, self._out("pdf")),
            ("HTML report", "report", case, self._out("html")),
            ("Route as GeoJSON", "report", case, self._out("geojson")),
            ("Video of the route", "report", case, self._out("mp4")),
            ("Bundle", "report", case, self._out("zip")),
            ("Verify", "verify", case),
        )

    def finding(self) -> Iterator[Figure]:
        site, camera, photo = self.site, self.click.camera, self._out("png")
        scope = "--camera", camera, "--from", self._time(), "--to", self._time(INDEXED_S)
        find, stills = ("find", site, self.case, "--indexed-only"), self.folder / "stills"
        self.run("report", self.case, stills, "--stills", "--unaltered")
        yield from self._each(
            (f"Index {INDEXED_S} s of one camera", "index", site, *scope),
            ("List the tracks", "tracks", site, "--json"),
            ("Find by photo", *find, "--image", photo),
            ("Find by plate", *find, "--plate", "A*"),
            ("Read a plate", "plate", photo),
            ("Match stills", "match", stills, stills),
            ("Link tracks", "history", "link", site),
            ("Delete the index", "delete-index", site, "--all"),
        )

    def editing(self, history: Path) -> Iterator[Figure]:
        site, camera = self.site, self.click.camera
        yield from self._each(
            ("Add 2,000 trips of history", "history", "add", site, history),
            ("Train on them", "train", site),
            ("Correct a clock", "clock", "set", self.case, camera, "--slow", "2s"),
            ("Rename a camera", "camera", "rename", site, camera, "Renamed"),
            ("Propose links", "link", "propose", site),
            ("Check the computer", "doctor"),
        )

    def _each(self, *steps: Sequence[object]) -> Iterator[Figure]:
        return (self.run(*arguments).figure(str(feature)) for feature, *arguments in steps)

    def _out(self, suffix: str) -> Path:
        return self.folder / f"out.{suffix}"

    def _time(self, later_s: float = 0.0) -> str:
        return format_time(self.click.time_s + later_s, "UTC")

    def _vehicle(self) -> tuple[str, ...]:
        return "--time", self._time(), "--box", self.click.box.text
