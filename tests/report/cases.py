"""A small case on real video: a striped vehicle crosses a chequered scene at cameras a to d.

Any blur turns the chequers and stripes flat, so `sharpness` tells what an export shows.
"""

from dataclasses import replace
from io import BytesIO

import av
import numpy as np
import PIL.Image
import pypdfium2

from tests.new_cases import new_case
from tracer_core.footage.stills import jpeg
from tracer_core.model import events
from tracer_core.model.audit import CaseDetails
from tracer_core.model.picture import Box
from tracer_core.model.plates import Plate
from tracer_core.model.recording import Span
from tracer_core.model.review import Basis, ReviewState
from tracer_core.report.choices import Choices, Kind, Masking
from tracer_core.report.raster import opened_pdf
from tracer_core.site.create import SiteSources
from tracer_core.workflow.export import export
from tracer_core.workflow.investigation import Investigation
from tracer_core.workflow.review import review_hit

NINE_S = 1_777_881_600.0  # 2026-05-04 09:00 in Lisbon
WIDTH, HEIGHT, RATE, LENGTH_S = 640, 192, 5, 20
PASSES_S = {"a": 3, "b": 7, "c": 11, "d": 15}
CONFIRMED, REJECTED, PROPOSED, RUNNER_UP = 1, 2, 3, 4
SCENERY = Box(16, 140, 200, 180)
CAMERAS = """id,name,latitude,longitude
a,Mill St,38.700,-9.140
b,彌敦道,38.702,-9.140
c,Bridge Rd,38.702,-9.137
d,Quay Rd,38.704,-9.137
e,Unfilmed Ln,38.705,-9.137
"""


def vehicle_box(camera, after_s):
    x = 280 + round((after_s - PASSES_S[camera]) * 60)
    return Box(x, 40, x + 80, 104)


def scene(camera, after_s):
    rows, columns = np.indices((HEIGHT, WIDTH)) // 4
    frame = np.repeat(((rows + columns) % 2 * 255).astype(np.uint8)[..., None], 3, axis=2)
    if abs(after_s - PASSES_S[camera]) <= 3:
        vehicle = vehicle_box(camera, after_s).crop(frame)
        vehicle[:] = np.where(rows[: len(vehicle), :1, None] % 2, (255, 255, 255), (0, 0, 200))
    return frame


def sharpness(image, box=None):
    """Near 100 for the scene as filmed, and near 0 once it is blurred."""
    green = (box.crop(image) if box else image)[..., 1].astype(float)
    return np.abs(green[4:] - green[:-4]).mean() / 2.55


def write_footage(folder):
    for camera in PASSES_S:
        (folder / camera).mkdir(parents=True)
        with av.open(str(folder / camera / f"{camera}_20260504_090000.mp4"), "w") as video:
            stream = video.add_stream("libx264", rate=RATE, options={"preset": "ultrafast"})
            stream.width, stream.height = WIDTH, HEIGHT
            for number in range(RATE * LENGTH_S):
                frame = av.VideoFrame.from_ndarray(scene(camera, number / RATE), format="bgr24")
                video.mux(stream.encode(frame))
            video.mux(stream.encode())


def write_case(folder, cameras=CAMERAS, name="Red van"):
    """From a: b is confirmed, c rejected and d not reviewed. `folder` holds the footage."""
    (folder / "cameras.csv").write_text(cameras, encoding="utf-8")
    (folder / "links.csv").write_text("from,to\na,b\nb,c\nc,d\nd,e\n")
    tables = folder / "cameras.csv", folder / "links.csv"
    path = folder / "van.tracer"
    new_case(path, SiteSources(*tables, footage=folder / "footage", timezone="Europe/Lisbon"))
    with Investigation.open(path) as investigation:
        search(investigation, name)
        review_hit(investigation, 1, CONFIRMED, ReviewState.CONFIRMED, Basis.PLATE)
        review_hit(investigation, 1, REJECTED, ReviewState.REJECTED)
    return path


def search(investigation, name, outcome=events.Outcome.DONE):
    case, site = investigation.case, investigation.site
    sources = [(each, site.clocks[each.camera]) for each in site.recordings]
    with investigation.playback() as playback:

        def seen(camera, later_s=0):
            after_s = PASSES_S[camera] + later_s
            moment, box = playback.require(camera, NINE_S + after_s), vehicle_box(camera, after_s)
            return events.Sighting(moment, box, jpeg(box.crop(scene(camera, after_s))))

        def passage(camera):
            return tuple(replace(seen(camera, s), crop_jpeg=b"") for s in (-1, 0, 1))

        def weighed(id_, camera, plate):
            read = Plate(plate, 0.9, seen(camera).crop_jpeg)
            candidate = events.Candidate(id_, seen(camera), passage(camera), 0.61, 70, read)
            return events.CandidateWeighed(candidate)

        def proposed(id_, camera, *runners_up):
            frame = jpeg(scene(camera, PASSES_S[camera]))
            return events.HitProposed(events.Option(id_, 0.9), runners_up, frame)

        probes = [events.Probe(playback.require("c", NINE_S + s), (), ()) for s in (2, 5)]
        wanted = events.FootageWanted("e", Span(NINE_S + 20, NINE_S + 80), 0.4)
        stream = [
            events.TargetFollowed(passage("a"), Plate("AB12CDE", 0.9)),
            events.RoundDone(1, 1, "", tuple(probes), events.Belief((), 0, 1), 2),
            weighed(CONFIRMED, "b", "AB12CDE"),
            weighed(RUNNER_UP, "d", "RU99NER"),
            proposed(CONFIRMED, "b", events.Option(RUNNER_UP, 0.1)),
            weighed(REJECTED, "c", "RE77JCT"),
            proposed(REJECTED, "c"),
            weighed(PROPOSED, "d", None),
            proposed(PROPOSED, "d"),
            events.SearchEnded(
                outcome, "No likely sighting after Quay Rd.", 14, 1, wanted=(wanted,)
            ),
        ]
        query = events.Query(0, name, seen("a"), "belief", 7, 1, "detr-resnet-50@830f5e2eeaad")
    source = next(each for each in sources if each[0].camera == "a")
    started = case.begin(events.SearchStarted(query, jpeg(scene("a", PASSES_S["a"]))), *source)
    for event in stream:
        case.append(started.query.id, event, sources)


def exported(case, name, kind=None, masking=None, details=None, queries=()):
    """The path written, beside the case."""
    out = case.parent / name
    with Investigation.open(case) as investigation:
        choices = Choices(details or CaseDetails(), masking or Masking(), queries)
        return export(investigation, out, kind or Kind.of(out), choices).path


def pdf_pages(pdf):
    """Each page's text, with single spaces between words."""
    with opened_pdf(pdf) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def pdf_text(pdf):
    return " ".join(pdf_pages(pdf))


def pdf_pictures(pdf):
    """As stored in the file, and so as anyone could take them out of it."""
    with opened_pdf(pdf) as document:
        found = (each for page in document for each in page.get_objects())
        images = (each for each in found if isinstance(each, pypdfium2.PdfImage))
        return [decoded(bytes(each.get_data())) for each in images]


def decoded(picture):
    return np.asarray(PIL.Image.open(BytesIO(picture)).convert("RGB"))[..., ::-1]


def video_frames(path):
    """By their time in seconds."""
    with av.open(str(path)) as video:
        assert not video.streams.audio
        return {round(f.time, 2): f.to_ndarray(format="bgr24") for f in video.decode(video=0)}
