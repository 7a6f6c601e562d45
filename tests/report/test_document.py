"""What the report says, read back from the PDF and the web page."""

import hashlib
import re
import shutil
from html.parser import HTMLParser

import pytest

from tests.report import cases
from tests.report.cases import NINE_S, exported, pdf_pages, pdf_text
from tracer_core.model.audit import CaseDetails, LookedFor
from tracer_core.model.clock import Clock, ClockMethod
from tracer_core.model.errors import TracerError
from tracer_core.model.events import Outcome
from tracer_core.model.recording import Span
from tracer_core.model.review import Basis, ReviewState
from tracer_core.report import fonts
from tracer_core.report.choices import Kind
from tracer_core.site.store import Site
from tracer_core.vision.weights import DETECTOR
from tracer_core.workflow.cases import new_case_on_site
from tracer_core.workflow.clocks import correct_clock
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import add_note, note_watched, review_hit

DETAILS = CaseDetails("CR-17", "Roads Unit", "DC 4471", "Prosecutor", "A collision", "Warrant 9")
MARKUP = '<script>alert("x")</script> **bold** {nb} {{ 7 * 7 }} <img src=x>'
SCRIPTS = ["Οδός", "улица", "ถนน", "नगर", "深水埗𨋢", "スクランブル", "세종대로", "Đường"]


class WebPage(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self._words = set(), [], []
        self.source = path.read_text(encoding="utf-8")
        self.feed(self.source)
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self._words.append(data)


def between(text, start, end):
    return text.split(start, 1)[1].split(end, 1)[0]


@pytest.mark.parametrize("name", ["r.pdf", "r.html"])
def test_the_report_holds_all_that_a_prosecutor_needs(case, name):
    with Investigation.open(case) as investigation:
        note_watched(investigation, 1, "b", Span(NINE_S + 10, NINE_S + 16))
        investigation.case.record(LookedFor(plate="AB12*", searched="Searched 5% of it."))
    out = exported(case, name, details=DETAILS)
    text = pdf_text(out) if name == "r.pdf" else WebPage(out).text
    with Investigation.open(case) as investigation:
        head_before_export = investigation.case.log_entries()[-2].hash
    source = case.parent / "footage" / "b" / "b_20260504_090000.mp4"
    for expected in [
        *("CR-17", "Roads Unit", "DC 4471", "Prosecutor", "A collision", "Warrant 9"),
        "Red van: the analyst confirmed 1 sighting (1 on the plate)",
        "the latest at 彌敦道 on 4 May 2026, 09:00:07 WEST (UTC+01:00)",
        "Recorder’s time 2026-05-04 09:00:07.0",
        "b_20260504_090000.mp4 Frame 0:07.000 into the file",
        "Basis The plate",
        "Reads AB12CDE",
        "everything outside the followed vehicle’s box is blurred",
        "Clocks not checked: 3 of 3",
        "Runner-up to hit 1",
        "Bridge Rd 5 frames longest gap 5 s",
        "No footage in the period: Unfilmed Ln",
        "Unfilmed Ln 4 May 2026 09:00:20 to 09:01:20 WEST 40%",
        "Plate AB12*",
        "Searched 5% of it.",
        "Seed 7",
        "not certified",
        DETECTOR.sha256,
        hashlib.sha256(source.read_bytes()).hexdigest(),
        head_before_export,
    ]:
        assert expected in text
    assert re.search(r"彌敦道 3 frames longest gap [\d.]+ s – 6 s ", text)
    assert re.search(r"\d00 m N ", text)


def test_hits_that_are_not_confirmed_stand_apart_and_are_marked(case):
    text = pdf_text(exported(case, "r.pdf"))
    confirmed = between(text, "the confirmed sightings", "Proposals that are not confirmed")
    unconfirmed = between(text, "Proposals that are not confirmed", "Rejected hits")
    assert "Quay Rd" not in confirmed and "Bridge Rd" not in confirmed + unconfirmed
    assert "Hit 3 · Quay Rd NOT REVIEWED" in unconfirmed
    assert "Bridge Rd Rejected" in between(text, "Rejected hits", "Runners-up")
    assert "3?" in text and "1?" not in text
    assert "4 s, confirmed leg" in text and "8 s, inferred leg" in text

    with Investigation.open(case) as investigation:
        review_hit(investigation, 1, cases.REJECTED, ReviewState.UNSURE)
    text = pdf_text(exported(case, "r.pdf"))
    assert "Hit 2 · Bridge Rd UNSURE" in between(text, "Proposals that are not", "Rejected hits")
    assert text.count("4 s, proposed leg") == 2


def test_every_vehicle_has_a_part_and_an_abandoned_search_says_so(case):
    with Investigation.open(case) as investigation:
        cases.search(investigation, "Blue car", Outcome.CANCELLED)
    pages = pdf_pages(exported(case, "r.pdf"))
    assert all(f"Page {n} of {len(pages)}" in page for n, page in enumerate(pages, start=1))
    assert "Blue car 0 3 0 0 Abandoned" in pages[0]
    listed = int(re.search(r"(\d+) Vehicle 2: Blue car", pages[0])[1])
    assert "Vehicle 2: Blue car" in pages[listed - 1]

    only_one = pdf_text(exported(case, "r.pdf", queries=(2,)))
    assert "Red van" not in only_one and "leaves out 1 other vehicle" in only_one


def test_the_case_reports_the_same_with_site_and_footage_gone(case):
    def content():
        out = exported(case, "r.pdf")
        text = re.sub(r"Made .*? Summary|[Ll]og (head )?[0-9a-f]{64}", "", pdf_text(out))
        return text, [each.tobytes() for each in cases.pdf_pictures(out)]

    before = content()
    shutil.rmtree(case.parent / "footage")
    shutil.rmtree(case.parent / "van site")
    assert content() == before


def test_each_sighting_cites_its_frame_in_the_file_with_the_footage_gone(case):
    shutil.rmtree(case.parent / "footage")
    text = pdf_text(exported(case, "r.pdf"))
    cited = re.findall(r"0:(\d\d)\.000 into the file, timestamp \d+ Number (\d+), counting", text)
    assert sorted(cited) == [("03", "15"), ("07", "35"), ("11", "55"), ("15", "75")]  # 5 a second


def test_a_corrected_clock_shows_beside_the_recorders_time_and_clips_still_follow(case):
    clock = Clock("b", offset_s=2, method=ClockMethod.TYPED)
    correct_clock(Site.open(case.parent / "van site"), clock, case)
    text = pdf_text(exported(case, "r.pdf"))
    assert "09:00:09.0 WEST (UTC+01:00) Recorder’s time 2026-05-04 09:00:07.0" in text
    assert "0:07.000 into the file" in between(text, "Hit 1 · ", "Review")
    assert "彌敦道 b Typed by the analyst: 2 s slow" in text
    clip = sorted(exported(case, "clips", Kind.CLIPS).iterdir())[1]
    assert cases.sharpness(cases.video_frames(clip)[2.6], cases.vehicle_box("b", 7.6)) > 70


def test_a_clock_estimated_from_hits_is_flagged_on_the_first_page_and_in_the_route(case):
    clock = Clock("d", offset_s=2, method=ClockMethod.FROM_HITS)
    correct_clock(Site.open(case.parent / "van site"), clock, case)
    pages = pdf_pages(exported(case, "r.pdf"))
    assert "Clocks estimated from confirmed hits: 1 of 3 cameras" in pages[0]
    assert "10 s by an estimated clock, inferred leg" in pages[1]
    assert "4 s, confirmed leg" in pages[1]


def test_a_confirmed_hit_with_a_concern_is_flagged_on_the_first_page(case):
    with Investigation.open(case) as investigation:
        review_hit(investigation, 1, cases.REJECTED, ReviewState.CONFIRMED, Basis.MARK)
    pages = pdf_pages(exported(case, "r.pdf"))
    assert "with a concern noted" in pages[0] and "1 on a distinctive mark" in pages[0]
    assert "CONCERN" in between(" ".join(pages), "Hit 2 · ", "Proposals that")


def test_a_case_with_no_search_reports_that_and_has_no_video(case):
    empty = case.with_name("empty.tracer")
    new_case_on_site(empty, case.parent / "van site")
    assert "No vehicle has been followed" in pdf_text(exported(empty, "r.pdf"))
    with pytest.raises(TracerError, match="No vehicle has been followed"):
        exported(empty, "r.mp4")


def test_a_site_with_no_positions_gets_a_diagram_with_no_scale(folder):
    case = cases.write_case(folder, "id,name\na,A\nb,B\nc,C\nd,D\ne,E\n")
    text = pdf_text(exported(case, "r.pdf"))
    assert "not to scale" in text and not re.search(r"\d m N ", text)


def test_markup_stays_text_and_the_web_page_needs_nothing_outside_itself(folder):
    case = cases.write_case(folder, cases.CAMERAS.replace("Mill St", "<b>Mill</b>"), name=MARKUP)
    details = CaseDetails(number="</title><script>", purpose=MARKUP)
    page = WebPage(exported(case, "r.html", details=details))
    for text in (page.text, pdf_text(exported(case, "r.pdf", details=details))):
        assert f"Purpose {MARKUP}" in text and "<b>Mill</b>" in text
    assert page.tags.isdisjoint({"script", "b", "link"})
    assert all(each.startswith(("data:image/jpeg", "#")) for each in page.addresses)
    assert not re.search(r"url\((?!data:)|https?:", page.source)


def test_any_script_prints_with_no_font_on_the_computer(case, monkeypatch):
    monkeypatch.setattr(fonts, "_installed", list)
    details = CaseDetails(purpose=" ".join(SCRIPTS), authority="רחוב", analyst="\u13e3 \u202eab")
    text = pdf_pages(exported(case, "r.pdf", details=details))[0]
    assert [word for word in [*SCRIPTS, "רחוב"] if word not in text] == []
    assert "[U+13E3] [U+202E]ab" in text


def test_a_note_longer_than_a_page_is_printed_whole(case):
    lines = [f"line{number:03}" for number in range(150)]
    with Investigation.open(case) as investigation:
        add_note(investigation, 1, cases.CONFIRMED, "\n".join(lines))
    pages = pdf_pages(exported(case, "r.pdf"))
    assert re.findall(r"line\d+", " ".join(pages)) == lines
    assert max(page.count("line") for page in pages) < 70
