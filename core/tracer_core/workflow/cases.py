"""Starting a case: on new footage, or on a site that exists."""

import shutil
from pathlib import Path

from tracer_core.case.store import Case
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress, ignore_progress
from tracer_core.site.create import ImportReport, SiteSources, create_site
from tracer_core.site.store import Site
from tracer_core.workflow.investigation import Investigation

CASE_SUFFIX = ".tracer"


def new_case(
    case_path: Path, sources: SiteSources, on_progress: OnProgress = ignore_progress
) -> ImportReport:
    """Import the sources into a site folder beside the case, and start the case on it."""
    folder = case_path.with_name(f"{case_path.stem} site")
    for taken in (case_path, folder):
        if taken.exists():
            raise TracerError(f"{taken} already exists. Choose another name for the case.")
    report = create_site(folder, sources, on_progress, name=case_path.stem)
    try:
        new_case_on_site(case_path, folder)
    except TracerError:
        shutil.rmtree(folder)
        raise
    return report


def new_case_on_site(case_path: Path, site_folder: Path) -> None:
    Case.create(case_path, Site.open(site_folder))


def case_on(site: Site, case_path: Path) -> Investigation:
    """The case at that path, started if there is none."""
    case = Case(case_path) if case_path.exists() else Case.create(case_path, site)
    if case.site_id != site.id:
        raise TracerError(
            f"{case_path} was made on another site than {site.folder}. Name a new case file."
        )
    return Investigation(case, site)
