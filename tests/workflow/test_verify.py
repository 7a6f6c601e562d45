import hashlib
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.case.filmed import edit, edit_site, filmed_case, remove_site
from tracer_core.case.store import Case
from tracer_core.model.audit import CaseDetails, Exported, HashedFile, OriginalsCopied
from tracer_core.model.errors import TracerError
from tracer_core.model.manifest import MANIFEST_NAME, Manifest
from tracer_core.model.review import Basis, ReviewState
from tracer_core.model.verification import Result
from tracer_core.site.hashes import hash_of
from tracer_core.workflow.details import hash_sources, set_details
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import add_note, review_hit
from tracer_core.workflow.verify import verify_case

LAST = "(SELECT max(id) FROM log)"
COPY = "SELECT {}, query, kind, edition, time, who, hash, data FROM log WHERE id = " + LAST


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    path = filmed_case(tmp_path_factory.mktemp("reviewed"))
    review(path)
    return path


@pytest.fixture
def path(reviewed, tmp_path):
    """A copy of the case, whose site and footage are shared."""
    return Path(shutil.copy(reviewed, tmp_path))


def review(path):
    with Investigation.open(path) as investigation:
        hash_sources(investigation)
        set_details(investigation, CaseDetails(number="2026/114"))
        review_hit(investigation, 1, 1, ReviewState.REJECTED)
        review_hit(investigation, 1, 2, ReviewState.CONFIRMED, Basis.PLATE)


def said(verification, result=Result.CHANGED):
    return "\n".join(f"{each.subject}: {each.detail}" for each in verification.having(result))


def flip_byte(path, at=2000):
    data = bytearray(path.read_bytes())
    data[at] ^= 1
    path.write_bytes(data)


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def test_an_untouched_case_passes_and_is_not_written(path):
    before, found = path.read_bytes(), verify_case(path)
    assert (found.result, len(found.findings)) == (Result.UNCHANGED, 6)
    assert found.head == Case(path).log_head()
    assert path.read_bytes() == before


def test_the_chain_is_as_the_docs_give_it(path):
    head = ""
    with closing(sqlite3.connect(path)) as db:
        select = "SELECT id, coalesce(query, ''), kind, edition, time, who, data FROM log"
        for row in db.execute(f"{select} ORDER BY id"):
            head = sha256("\n".join(map(str, (head, *row))).encode())
    assert head == Case(path).log_head()


@pytest.mark.parametrize(
    ("script", "named"),
    [
        (
            "UPDATE log SET data = replace(data, 'rejected', 'unsure') WHERE kind = 'Review'",
            "Review of search 1, now: candidate 1 marked unsure) was edited",
        ),
        (f"UPDATE log SET who = 'bo' WHERE id = {LAST}", "was edited"),
        (f"UPDATE log SET time = '2020-01-01T00:00:00+00:00' WHERE id = {LAST}", "was edited"),
        (f"UPDATE log SET query = 2 WHERE id = {LAST}", "was edited"),
        (f"UPDATE log SET data = x'ff00' WHERE id = {LAST}", "unreadable) was edited"),
        (f"UPDATE log SET data = CAST(x'ff' AS TEXT) WHERE id = {LAST}", "unreadable) was edited"),
        (f"DELETE FROM log WHERE id = {LAST} - 1", "Entry 28 was deleted"),
        (f"DELETE FROM log WHERE id = {LAST}", "Entry 29 was deleted"),
        ("DELETE FROM log", "Entries 1 to 29 were deleted"),
        (f"INSERT INTO log {COPY.format('id + 1')}", "Entry 30 (Review"),
        (f"INSERT INTO log {COPY.format('0')}", "was inserted"),
        (f"INSERT INTO log {COPY.format('id + 1')}; UPDATE head SET id = id + 1", "or inserted"),
        (f"DELETE FROM log WHERE id = {LAST}; UPDATE head SET id = id - 1", "head is not"),
        ("UPDATE log SET data = replace(data, '0.8', '0.9') WHERE kind = 'HitProposed'", "HitProp"),
        ("UPDATE log SET data = replace(data, '0.7', '0.9') WHERE kind = 'RoundDone'", "RoundDone"),
        ("UPDATE log SET data = replace(data, '114', '115') WHERE kind = 'CaseDetails'", "details"),
        ("UPDATE log SET data = replace(data, 'b.mp4', 'a.mp4')", "SourceCited"),
        ('UPDATE site SET copy = replace(copy, \'"name":"B"\', \'"name":"X"\')', "of its site"),
        ("UPDATE site SET copy = '{'", "copy of its site"),
    ],
)
def test_an_edit_to_the_file_fails_and_is_named(path, script, named):
    edit(path, script)
    assert named in said(verify_case(path))


def test_going_on_with_a_case_does_not_hide_a_deleted_last_review(path):
    edit(path, f"DELETE FROM log WHERE id = {LAST}")
    with Investigation.open(path) as investigation:
        add_note(investigation, 1, None, "Later")
    assert "Entry 29 was deleted" in said(verify_case(path))


def test_only_a_head_kept_elsewhere_shows_that_a_log_was_rolled_back(path):
    older, first_head = path.read_bytes(), Case(path).log_head()
    Case(path).record(CaseDetails(number="8"))
    head = Case(path).log_head()
    found = verify_case(path, head=f"{first_head[:8]} {first_head[8:16]}".upper())
    assert "covers entries 1 to 29; 1 were added" in said(found, Result.UNCHANGED)
    path.write_bytes(older)
    assert verify_case(path).result is Result.UNCHANGED
    assert "Head: It is not in this log" in said(verify_case(path, head=head))
    with pytest.raises(TracerError, match="not the head of a log"):
        verify_case(path, head=head[:6])


def test_one_changed_byte_fails_and_hashing_again_does_not_bless_it(tmp_path):
    review(path := filmed_case(tmp_path))
    video = tmp_path / "footage" / "c.mp4"
    original = sha256(video.read_bytes())
    flip_byte(video)
    edit_site(path, "DELETE FROM files")
    with Investigation.open(path) as investigation:
        assert hash_sources(investigation)[3].sha256 == original
    assert [each.subject for each in verify_case(path).having(Result.CHANGED)] == [
        f"Source {video}"
    ]
    remove_site(path)
    assert verify_case(path).result is Result.CHANGED


def test_the_hash_from_import_counts_and_a_source_with_none_does_not_pass(tmp_path):
    path = filmed_case(tmp_path)
    with Investigation.open(path) as investigation:
        original = hash_of(investigation.site, investigation.site.recording(2))
        flip_byte(tmp_path / "footage" / "b.mp4")
        found = verify_case(path)
        assert [len(found.having(result)) for result in Result] == [1, 4, 1]
        assert hash_sources(investigation)[2].sha256 == original.sha256


def test_a_missing_source_is_not_checked_until_it_is_relinked(tmp_path):
    review(path := filmed_case(tmp_path))
    (tmp_path / "footage" / "b.mp4").rename(moved := tmp_path / "moved.mp4")
    found = verify_case(path)
    assert found.result is Result.NOT_CHECKED
    assert "b.mp4: It is missing" in said(found, Result.NOT_CHECKED)
    edit_site(path, f"UPDATE recordings SET path = '{moved}', exhibit = 'AB/1' WHERE id = 2")
    assert verify_case(path).result is Result.UNCHANGED
    Investigation.open(path).close()
    remove_site(path)
    assert verify_case(path).result is Result.UNCHANGED
    assert Case(path).sources()[1][0].exhibit == "AB/1"


def test_copies_of_the_originals_are_checked_too(path):
    (folder := path.parent / "row originals").mkdir()
    (folder / "a.mp4").write_bytes(b"other")
    Case(path).record(OriginalsCopied("D:\\old\\row originals", (HashedFile("a.mp4", 5, "0"),)))
    assert f"Copy {folder / 'a.mp4'}" in said(verify_case(path))


MEMBERS = {"report.pdf": b"%PDF", "stills/1.jpg": b"jpeg"}


def pack(out, members, head, listed=MEMBERS):
    with zipfile.ZipFile(out, "w") as bundle:
        for name, data in members.items():
            bundle.writestr(name, data)
        files = {name: sha256(data) for name, data in listed.items()}
        bundle.writestr(MANIFEST_NAME, Manifest(head, files).encode())
    return out


@pytest.fixture
def bundle(path):
    out = pack(path.with_suffix(".zip"), MEMBERS, Case(path).log_head())
    file = HashedFile(out.name, out.stat().st_size, sha256(out.read_bytes()))
    Case(path).record(Exported("bundle", str(out), (file,), "masked"))
    return out


def test_a_bundle_passes_packed_and_all_but_its_manifest_unpacked(path, bundle):
    assert verify_case(path, bundle).result is Result.UNCHANGED
    shutil.unpack_archive(bundle, folder := path.parent / "unpacked")
    assert verify_case(path, folder).result is Result.NOT_CHECKED
    flip_byte(folder / "stills" / "1.jpg", 0)
    assert said(verify_case(path, folder)).startswith("Bundle file stills/1.jpg: It does not match")


@pytest.mark.parametrize(
    ("members", "listed", "named"),
    [
        (MEMBERS | {"report.pdf": b"%PDG"}, MEMBERS, "report.pdf: It does not match"),
        (MEMBERS | {"extra.txt": b""}, MEMBERS, "extra.txt: It was added"),
        ({"report.pdf": b"%PDF"}, MEMBERS, "1.jpg: It was removed"),
        ({"report.pdf": b"new"}, {"report.pdf": b"new"}, "logs no export with this SHA-256"),
    ],
)
def test_a_changed_bundle_fails_even_with_a_new_manifest(path, bundle, members, listed, named):
    assert named in said(verify_case(path, pack(bundle, members, Case(path).log_head(), listed)))


def test_a_damaged_or_foreign_bundle_fails_and_a_missing_one_is_refused(path, bundle):
    flip_byte(bundle, bundle.read_bytes().index(b"jpeg"))
    assert "1.jpg: It does not match" in said(verify_case(path, bundle))
    assert "head is not in this log" in said(verify_case(path, pack(bundle, MEMBERS, "0" * 64)))
    bundle.write_bytes(bundle.read_bytes()[:50])
    assert verify_case(path, bundle).result is Result.CHANGED
    with pytest.raises(TracerError, match="There is nothing at"):
        verify_case(path, path.parent / "none.zip")
