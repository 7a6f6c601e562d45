"""Starting a case: on new footage, or on a site that exists."""

from pathlib import Path

from tracer_core.case.store import Case
from tracer_core.model.errors import TracerError
from tracer_core.model.progress import OnProgress
from tracer_core.site.create import ImportReport, SiteSources, draft_site, save_site
from tracer_core.site.database import FILE_NAME
from tracer_core.site.importing.draft import Draft
from tracer_core.site.importing.ledger import footage_sources
from tracer_core.site.importing.scan import refuse_within_footage
from tracer_core.site.store import Site
from tracer_core.workflow.investigation import Investigation

CASE_SUFFIX = ".tracer"


def draft_case(case_path: Path, sources: SiteSources, on_progress: OnProgress) -> Draft:
    """The footage, read for the analyst to correct. Pass it to `save_case`, or discard it."""
    return draft_site(_free_site_folder(case_path, sources), sources, on_progress)


def save_case(
    case_path: Path, sources: SiteSources, draft: Draft, on_progress: OnProgress
) -> ImportReport:
    """If this fails, the draft can be saved again."""
    folder = _site_folder(case_path)
    report = save_site(folder, sources, draft, on_progress, name=case_path.stem)
    try:
        new_case_on_site(case_path, folder)
    except TracerError:
        (folder / FILE_NAME).unlink()
        raise
    return report


def new_case_on_site(case_path: Path, site_folder: Path) -> None:
    _create(case_path, Site.open(site_folder))


def case_on(site: Site, case_path: Path) -> Investigation:
    """The case at that path, started if there is none."""
    case = Case(case_path) if case_path.exists() else _create(case_path, site)
    if case.site_id != site.id:
        raise TracerError(
            f"{case_path} was made on another site than {site.folder}. Name a new case file."
        )
    return Investigation(case, site)


def _create(case_path: Path, site: Site) -> Case:
    refuse_within_footage(case_path, footage_sources(site))
    return Case.create(case_path, site)


def _site_folder(case_path: Path) -> Path:
    return case_path.with_name(f"{case_path.stem} site")


def _free_site_folder(case_path: Path, sources: SiteSources) -> Path:
    refuse_within_footage(case_path, sources.footage_paths)
    folder = _site_folder(case_path)
    for taken in (case_path, folder):
        if taken.exists():
            raise TracerError(f"{taken} already exists. Choose another name for the case.")
    return folder
