import shutil

import pytest

from tests.report import cases


@pytest.fixture(scope="session")
def filmed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filmed") / "footage"
    cases.write_footage(folder)
    return folder


@pytest.fixture
def folder(filmed, tmp_path):
    """It holds footage of its own, which a test may damage."""
    shutil.copytree(filmed, tmp_path / "footage")
    return tmp_path


@pytest.fixture
def case(folder):
    return cases.write_case(folder)
