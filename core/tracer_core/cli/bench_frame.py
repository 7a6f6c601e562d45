"""`tracer bench frame`, apart from the other commands so that it runs without PyAV."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tracer_core.cli.output import AsJson, print_json, progress_bar
from tracer_core.model.errors import TracerError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command()
def frame(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[SITE]", help="With none: seeded weights and drawn pictures."),
    ] = None,
    frames: Annotated[int, typer.Option(min=1, max=200, help="How many to sample.")] = 24,
    as_json: AsJson = False,
) -> None:
    """Time detecting and embedding a frame, against plain fp32 torch with a ResNet-50."""
    from tracer_core.bench.frame_cost import seeded_frame_cost, site_frame_cost

    with progress_bar() as on_progress:
        if folder:
            cost = site_frame_cost(folder, frames, on_progress)
        else:
            cost = seeded_frame_cost(frames, on_progress)
    check = f"detector error {cost.detector_error:.4f}, feature cosine {cost.feature_cosine:.4f}"
    if not cost.agrees:
        raise TracerError(
            f"The {cost.device}’s output in {cost.precision} is not that of fp32 torch on the CPU "
            f"({check}). Set TRACER_DEVICE to cpu-fp32 until that is mended."
        )
    if as_json:
        print_json(asdict(cost))
        return
    typer.echo(
        f"{cost.frames} frames, with {cost.vehicles_per_frame:.1f} vehicles each, on the "
        f"{cost.device}\n"
        f"Plain torch, fp32: {cost.plain_ms:.1f} ms a frame\n"
        f"Tracer, {cost.precision}: {cost.tuned_ms:.1f} ms a frame, "
        f"{cost.times_cheaper:.2f} times cheaper\n"
        f"It agrees with fp32 torch on the CPU: {check}"
    )
