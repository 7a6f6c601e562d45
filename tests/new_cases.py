"""A case on new footage in one call, for tests that need no corrections to the import."""

from tracer_core.site.create import create_site
from tracer_core.workflow.cases import new_case_on_site


def new_case(path, sources):
    """Its site lies beside it, where the window would put it."""
    folder = path.with_name(f"{path.stem} site")
    create_site(folder, sources, name=path.stem)
    new_case_on_site(path, folder)
