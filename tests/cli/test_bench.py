"""The benchmarks on real pixels, at their smallest. Accuracy and speed are not judged here."""

import shutil
import subprocess
import sys

import av
import pytest


def test_the_town_benchmark_scores_a_vehicle_and_leaves_the_town_as_it_was(
    tracer_program, small_town, tmp_path
):
    town = shutil.copytree(small_town.folder, tmp_path / "town")
    before = set(town.rglob("*"))

    scores = tracer_program.json("bench", "town", town, "--vehicles", 1)

    [result] = scores["results"]
    [vehicle] = (v for v in small_town.truth.vehicles if v.id == result["query"])
    assert set(result["cameras"]) <= {visit.camera for visit in vehicle.visits}
    assert result["frames"] == scores["mean_frames"] > 0
    assert set(town.rglob("*")) == before


def test_the_frame_benchmark_times_both_paths(tracer_program, small_town):
    cost = tracer_program.json("bench", "frame", small_town.site, "--frames", 1)
    assert cost["frames"] == 1
    assert cost["times_cheaper"] == pytest.approx(cost["plain_ms"] / cost["tuned_ms"])


@pytest.mark.shared_data
def test_the_two_views_benchmark_labels_the_one_car_that_passes(
    tracer_program, shared_data, tmp_path
):
    clip = tmp_path / "clip.mp4"
    with av.open(shared_data / "clips/street_ozlu.mp4") as whole, av.open(clip, "w") as start:
        stream = start.add_stream_from_template(whole.streams.video[0])
        for _, packet in zip(range(44), whole.demux(video=0), strict=False):
            packet.stream = stream
            start.mux(packet)

    views = "--first", "0,0,320,352", "--second", "380,0,640,352"
    printed = tracer_program.output("bench", "two-views", clip, *views, "--keep", tmp_path / "cut")

    assert printed.count("first > second") == 1
    assert (tmp_path / "cut/footage/second/second_20260504_090000.mp4").is_file()


@pytest.mark.parametrize("benchmark", ["fork", "town", "frame"])
def test_a_folder_without_the_benchmarks_files_is_named(tracer_program, tmp_path, benchmark):
    assert str(tmp_path) in tracer_program.refusal("bench", benchmark, tmp_path, "--json")


def test_listing_the_commands_loads_no_heavy_library():
    code = "import sys, tracer_core.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "openvino", "transformers", "PySide6"} & set(loaded)
