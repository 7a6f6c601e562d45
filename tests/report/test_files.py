"""Where exports land, what the log says of them, and copying the originals."""

import hashlib
import json
import os
import shutil
import zipfile
from importlib.metadata import version

import pytest

from tests.report.cases import NINE_S, exported, pdf_text
from tracer_core.case import versions
from tracer_core.case.store import Case
from tracer_core.model.audit import CaseDetails, Exported, OriginalsCopied, VersionUsed
from tracer_core.model.errors import Cancelled, TracerError
from tracer_core.model.events import Outcome, Scope, SearchContinued, SearchEnded, Unreadable
from tracer_core.model.recording import Span
from tracer_core.report.choices import Choices, Kind, Masking
from tracer_core.site.sqlite_file import CannotWrite
from tracer_core.workflow.export import export
from tracer_core.workflow.export_originals import copy_originals
from tracer_core.workflow.investigation import Investigation

VIDEO = "footage/b/b_20260504_090000.mp4"


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def logged(case, kind):
    return [each.value for each in Case(case).log_entries() if isinstance(each.value, kind)]


def test_nothing_of_the_evidence_is_ever_replaced_or_added_to(case, folder):
    (folder / "link.mp4").symlink_to(folder / VIDEO)
    (folder / "link.pdf").symlink_to(case)
    (folder / "door").symlink_to(folder / "footage" / "a")
    os.link(folder / VIDEO, folder / "twin.pdf")
    shutil.copy(case, folder / "another case.pdf")
    shutil.copy(folder / VIDEO, folder / "unknown.mp4")
    before = contents(folder)
    for name, kind, why in [
        (VIDEO, None, "holds footage"),
        ("footage/b/new.pdf", None, "holds footage"),
        ("footage/new.pdf", None, "holds footage"),
        ("door/new.csv", None, "holds footage"),
        ("footage/b/stills", Kind.STILLS, "holds footage"),
        ("van site/new.pdf", None, "site’s own folder"),
        ("link.mp4", None, "is a link"),
        ("link.pdf", None, "is a link"),
        ("twin.pdf", None, "is footage"),
        ("another case.pdf", None, "is a case"),
        ("van.tracer", None, "End it in one of"),
        ("van.tracer", Kind.CLIPS, "already holds something"),
        ("cameras.csv", None, "not an export of this case"),
        ("unknown.mp4", None, "not an export of this case"),
        ("nowhere/r.pdf", None, "There is no folder"),
    ]:
        with pytest.raises(TracerError, match=why):
            exported(case, name, kind)
    assert contents(folder) == before


def test_each_export_is_logged_and_may_replace_an_earlier_one(case):
    exported(case, "r.csv")
    out = exported(case, "r.csv")
    _, entry = logged(case, Exported)
    assert (entry.kind, entry.destination, entry.queries) == ("csv", str(out), (1,))
    assert entry.files[0].sha256 == sha256(out.read_bytes())


def test_a_cancelled_export_leaves_the_old_file_and_nothing_else(case, folder):
    def cancel_midway(progress):
        if progress.stage.startswith("Making the video") and progress.share:
            raise Cancelled

    (folder / "out").mkdir()
    (folder / "out" / "all.zip").touch()
    with Investigation.open(case) as investigation, pytest.raises(Cancelled):
        choices = Choices(CaseDetails())
        export(investigation, folder / "out" / "all.zip", Kind.BUNDLE, choices, cancel_midway)
    assert contents(folder / "out") == {folder / "out" / "all.zip": b""}
    assert logged(case, Exported) == []


def test_an_export_that_cannot_be_logged_is_not_made(case, monkeypatch):
    def refuse(*_):
        raise CannotWrite("The case is read-only.")

    monkeypatch.setattr(Case, "record", refuse)
    with pytest.raises(TracerError, match="Every export is logged"):
        exported(case, "r.pdf")
    assert not (case.parent / "r.pdf").exists()


def test_a_read_only_case_gives_a_masked_report_that_says_it_is_not_logged(case, monkeypatch):
    def refuse(*_):
        raise CannotWrite("The case is read-only.")

    monkeypatch.setattr(Case, "record", refuse)
    monkeypatch.setattr(os, "access", lambda path, _: path != case)  # root may write to anything
    text = pdf_text(exported(case, "r.pdf", details=CaseDetails(number="CR-9")))
    assert "its log has no entry for this report" in text and "Case number CR-9" in text
    for name, masking in (("r.html", Masking(unaltered=True)), ("r.csv", None)):
        with pytest.raises(TracerError, match="Every export is logged"):
            exported(case, name, masking=masking)


@pytest.mark.parametrize("kind", [Kind.STILLS, Kind.CLIPS])
@pytest.mark.parametrize("was_hashed", [True, False])
def test_no_picture_is_taken_from_a_source_that_has_changed(case, folder, kind, was_hashed):
    if was_hashed:
        exported(case, "r.csv")
    data = bytearray((folder / VIDEO).read_bytes())
    data[data.index(b"x264 - core")] ^= 1  # the encoder's note, so that it still plays
    (folder / VIDEO).write_bytes(data)
    with pytest.raises(TracerError, match=r"b_20260504_090000\.mp4 (no longer|has changed)"):
        exported(case, "out", kind)
    assert not (folder / "out").exists()


def test_a_report_names_an_unreadable_file_without_its_folder(case, folder):
    reason = f"Cannot read {folder / VIDEO}."
    lost = Unreadable("b", Span(NINE_S, NINE_S + 2), reason)
    opened = Case(case)
    opened.append(1, SearchContinued(Scope()), ())
    opened.append(1, SearchEnded(Outcome.FAILED, reason, 14, 1, unreadable=(lost,)), ())
    page = exported(case, "r.html").read_text(encoding="utf-8")
    assert page.count("Cannot read b_20260504_090000.mp4.") == 2 and folder.name not in page


def test_the_report_says_which_versions_ran_a_search(case, monkeypatch):
    monkeypatch.setattr(versions, "version", lambda _: "99.1")
    for _ in range(2):
        Case(case).append(1, SearchContinued(Scope()), ())
    text = pdf_text(exported(case, "r.pdf"))
    assert f"Searched with Tracer {version('tracer')}, then 99.1" in text
    assert len(logged(case, VersionUsed)) == 2


def test_a_bundle_lists_the_hash_of_all_that_it_holds_and_verifies(case, tracer_program):
    out = exported(case, "all.zip")
    with zipfile.ZipFile(out) as bundle:
        members = {name: bundle.read(name) for name in bundle.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    assert manifest["files"] == {name: sha256(data) for name, data in members.items()}
    suffixes = sorted(name.rsplit(".")[-1] for name in members)
    assert suffixes == ["csv", "geojson", "html", "kml", *["mp4"] * 4, "pdf", *["png"] * 3]
    assert manifest["log_head"] in pdf_text(members["report.pdf"])
    shutil.unpack_archive(out, case.parent / "unpacked")
    for copy in (out, case.parent / "unpacked"):
        assert "not checked" not in tracer_program.output("verify", case, "--bundle", copy).lower()


def test_originals_are_copied_checked_and_logged(case, folder):
    with Investigation.open(case) as investigation:
        first = copy_originals(investigation)
        assert len(first.files) == 4 and first.problems == ()
        [copy] = (folder / "van originals").glob("*/b_20260504_090000.mp4")
        assert copy.read_bytes() == (folder / VIDEO).read_bytes()
        assert logged(case, OriginalsCopied)[0].files == first.files

        copy.unlink()
        with (folder / VIDEO).open("ab") as video:
            video.write(b"\0")
        [problem] = copy_originals(investigation).problems
    assert "b_20260504_090000.mp4 no longer matches" in problem and not copy.exists()


def test_the_command_exports_and_keeps_the_details_for_next_time(case, folder, tracer_program):
    exported(case, "r.csv", details=CaseDetails(number="CR-17"))
    out = folder / "r.PDF"
    answer = tracer_program.json("report", case, out, "--analyst", "DC 1", "--unmask", "b:0,0,9,9")
    assert answer == {"path": str(out), "files": {"r.PDF": sha256(out.read_bytes())}}
    text = pdf_text(out)
    assert "Case number CR-17" in text and "Analyst DC 1" in text and "to 9, 9" in text
    assert "names no camera" in tracer_program.refusal("report", case, out, "--unmask", "0,0,9,9")
