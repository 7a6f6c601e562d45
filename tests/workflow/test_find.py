import hashlib
import shutil
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tests.index.street import START_S, Car, picture
from tracer_core.index.store import TrackStore
from tracer_core.model.audit import LookedFor
from tracer_core.model.audit_words import words_for
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.finding import Answer, Searched, Wanted
from tracer_core.model.picture import Box
from tracer_core.model.plate_pattern import PlatePattern
from tracer_core.model.recording import Span
from tracer_core.model.tracks import Holdings, Scope
from tracer_core.site.sqlite_file import CannotWrite
from tracer_core.workflow.cases import case_on
from tracer_core.workflow.find import Finder
from tracer_core.workflow.find_examples import footage_example, open_photo, photo_example
from tracer_core.workflow.find_words import searched_text
from tracer_core.workflow.indexing import delete_index
from tracer_core.workflow.indexing_words import holdings_text

RED = Wanted(pattern=PlatePattern("red 12?4"))


@pytest.fixture
def case(row_site, tmp_path):
    with case_on(row_site, tmp_path / "case.tracer") as investigation:
        yield investigation


def logged(case):
    entries = (entry.value for entry in case.case.log_entries())
    return [each for each in entries if isinstance(each, LookedFor)]


def cameras(answer):
    return [each.sighting.moment.camera for each in answer.results]


def test_the_index_answers_first_and_the_rest_is_read_and_kept(case):
    answers, stages = [], []
    Finder(case).find(RED, answers.append, stages.append)
    assert [cameras(each) for each in answers] == [["a"], ["a", "c"]]
    assert searched_text(answers[0]).startswith("Searched 67% of the 30 s of footage")
    assert "Readable plates: 3 of 6." in searched_text(answers[1])
    assert any("Reading C. 10 s of footage is not indexed yet: about" in s.stage for s in stages)
    assert TrackStore(case.site, "blocks").holdings().is_complete
    [entry] = logged(case)
    assert [each.plate for each in entry.results] == ["RED1234"] * 2
    assert words_for(entry).startswith("Looked for plate RED12?4: 2 results. Searched all of")


def test_a_stopped_query_is_logged_with_what_it_did_not_search(case):
    def stop(progress):
        if progress.stage.startswith("Reading"):
            raise Cancelled

    with pytest.raises(Cancelled):
        Finder(case).find(RED, on_progress=stop)
    [entry] = logged(case)
    assert len(entry.results) == 1 and "10 s was not searched" in entry.searched


def test_footage_that_cannot_be_read_counts_as_not_searched(case, tmp_path):
    gone = Path(case.site.recordings_of("c")[0].path)
    moved = gone.rename(tmp_path / "moved.mp4")
    try:
        answer = Finder(case).find(RED)
    finally:
        moved.rename(gone)
    assert gone.name in answer.problems[0]
    assert "10 s was not searched" in searched_text(answer)


def test_a_site_that_cannot_be_written_still_gets_the_indexs_answer(case, monkeypatch):
    def keep(*_):
        raise CannotWrite("The drive is full.")

    monkeypatch.setattr("tracer_core.workflow.find.keep", keep)
    monkeypatch.setattr("tracer_core.index.finding.indexer.may_write_in", lambda *_: False)
    shutil.rmtree(case.site.folder / "tracks-derived")
    answer = Finder(case).find(RED)
    assert (cameras(answer), answer.problems) == (["a"], ("The drive is full.",))
    assert not answer.searched.is_complete and not (case.site.folder / "tracks-derived").exists()


def test_with_no_index_a_crop_is_sought_outward_from_its_camera(case):
    delete_index(case.site, Scope())
    with case.playback() as playback:
        moment = playback.require("c", START_S + 7)
    example, stages = footage_example(case, moment, Box(70, 20, 200, 50)), []
    answer = Finder(case).find(Wanted(example), on_progress=stages.append)
    read = dict.fromkeys(each.stage[:9] for each in stages if each.stage.startswith("Reading"))
    assert next(iter(read)) == "Reading C"
    best = {(r.sighting.moment.camera, r.colour) for r in answer.results[:2]}
    assert best == {("a", "red"), ("b", "red")}
    assert len(answer.results) == 5  # without the crop's own track
    again = Finder(case).find(Wanted(footage_example(case, moment, Box(70, 20, 200, 50))))
    assert answer.wanted.example.origin == again.wanted.example.origin != example.origin
    assert answer.results == again.results


@pytest.mark.parametrize(
    ("done_s", "share"), [(0.5, "under 1%"), (6, "6%"), (99.4, "99%"), (99.8, "99%")]
)
def test_a_part_of_the_footage_never_reads_as_none_or_all(done_s, share):
    assert holdings_text(Holdings(100, done_s, 6, 0)).startswith(f"{share.capitalize()} of this")
    text = searched_text(Answer(RED, (), Searched(100, done_s, 6, 6, 0, 0)))
    assert text.startswith(f"Searched {share} of the") and " 0 s" not in text


def test_no_sentence_starts_with_a_number_that_could_run_on_from_the_last():
    text = searched_text(Answer(Wanted(), (), Searched(72, 6, 6, 6, 0, 0)))
    assert text.endswith("Readable plates: 0 of 6. The other 66 s was not searched.")


@pytest.mark.parametrize("name", ["photo.jpg", "photo.heic"])
def test_a_photo_held_sideways_is_turned_and_its_own_plate_is_read(case, tmp_path, name):
    pillow_heif.register_heif_opener()
    upright = picture((Car("blue", 20, 20, width=150), Car("green", 200, 100)), 0)
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(upright[..., ::-1])).save(tmp_path / name, exif=exif.tobytes())
    photo = open_photo(tmp_path / name, case.vision)
    assert photo.largest.corners == pytest.approx((20, 20, 170, 50), abs=2)
    example = photo_example(photo, photo.largest, case.vision)
    span = Span(START_S + 1, np.inf)
    answer = Finder(case).find(Wanted(example, scope=Scope(None, span), indexed_only=True))
    assert answer.results[0].plate_text == example.plate.text == "BLU5678"
    [entry] = logged(case)
    assert entry.photo.sha256 == hashlib.sha256((tmp_path / name).read_bytes()).hexdigest()
    assert entry.span.end_s == pytest.approx(START_S + 10)
    assert entry.photo_is_cropped and not photo_example(photo, photo.whole, case.vision).is_cropped
    with pytest.raises(TracerError, match="320×160"):
        photo_example(photo, Box(400, 0, 500, 50), case.vision)
