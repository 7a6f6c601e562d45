"""What a wheel and a git URL install. test_offline.py runs the whole job on it."""

import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PACKAGES = ("core/tracer_core", "tracer_gui", "resources/tracer_resources")


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file() and each.suffix != ".pyc")
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.fixture
def from_git(repository, install):
    return install(f"git+{repository.as_uri()}")


@pytest.mark.parametrize("way", ["from_wheel", "from_git"])
def test_every_file_is_installed_and_both_programs_start(way, request, repository, tmp_path):
    installed = request.getfixturevalue(way)
    for package in map(Path, PACKAGES):
        assert contents(installed.path("purelib") / package.name) == contents(repository / package)

    def output(program, *arguments):
        command = [installed.program(program), *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    assert str(ROOT / "core") not in output("python", "-c", "import sys; print(sys.path)")
    assert "search" in output("tracer", "--help")
    assert "--demo" in output("tracer-gui", "--help")


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_library_that_the_source_imports_is_a_declared_dependency():
    listed = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["ray"]
    declared = {canonicalize_name(Requirement(each).name) for each in listed}
    providers = packages_distributions()
    ours = {Path(package).name for package in PACKAGES}
    undeclared = {
        module
        for package in PACKAGES
        for file in (ROOT / package).rglob("*.py")
        for module in set(imported_by(file)) - ours - sys.stdlib_module_names
        if declared.isdisjoint(map(canonicalize_name, providers.get(module, ())))
    }
    assert undeclared == set()
