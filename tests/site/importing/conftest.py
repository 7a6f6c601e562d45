import shutil
from functools import cache
from pathlib import Path

import pytest

from tests.videos import write_video
from tracer_core.model.progress import ignore_progress
from tracer_core.site.create import SiteSources, create_site, draft_site
from tracer_core.site.store import Site


class Disk:
    """Footage in the folder `footage`. Each video lasts 3 s, and no two are alike."""

    def __init__(self, clip):
        self._clip, self._count = clip, 0

    def put(self, *names, clip=None):
        for name in names:
            self._count += 1
            path = Path("footage", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self._clip(clip or self._count), path)
        return path

    def table(self, name, text):
        Path(name).write_text(text, encoding="utf-8")
        return Path(name)

    def sources(self, cameras=None, **more):
        listed = cameras and self.table("cameras.csv", cameras)
        return SiteSources(
            listed, **{"footage": Path("footage"), "timezone": "Europe/Berlin"} | more
        )

    def draft(self, **sources):
        return draft_site(Path("site"), self.sources(**sources), ignore_progress)

    def site(self, **sources):
        self.report = create_site(Path("site"), self.sources(**sources))
        return Site.open(Path("site"))


@pytest.fixture(scope="session")
def numbered_clip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    return cache(
        lambda number: write_video(folder / f"{number}.mp4", 3, rate=1, first_number=number)
    )


@pytest.fixture
def disk(tmp_path, monkeypatch, numbered_clip):
    monkeypatch.chdir(tmp_path)
    return Disk(numbered_clip)
