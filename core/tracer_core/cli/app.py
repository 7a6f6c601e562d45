"""The tree of commands."""

import typer

from tracer_core.cli import (
    appearance,
    bench,
    cases,
    clocks,
    doctor,
    find,
    footage,
    history,
    index,
    models,
    network,
    plates,
    report,
    review,
    search,
    simulate,
    site,
    train,
    verify,
)

app = typer.Typer(
    help="Follow a vehicle across cameras.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    no_args_is_help=True,
)
app.add_typer(site.app, name="site", help="Create or inspect a site.", no_args_is_help=True)
app.command()(site.frame)
for area in (footage, network, clocks):
    app.add_typer(area.app)
app.command()(search.search)
app.command()(search.keep_looking)
app.command()(search.rerun)
for area in (review, report, cases, verify, index, find, appearance, plates):
    app.add_typer(area.app)
app.add_typer(history.app, name="history", help="Manage traffic history.", no_args_is_help=True)
app.command()(train.train)
app.command()(simulate.simulate)
app.command()(simulate.traces)
app.command()(doctor.doctor)
app.add_typer(models.app, name="models", help="Manage the models.", no_args_is_help=True)
for area in (appearance, plates, index, find, network, footage, report):
    bench.app.add_typer(area.benchmarks)
app.add_typer(bench.app, name="bench", help="Measure accuracy and speed.", no_args_is_help=True)
