"""Tracer installed outside the checkout, beside the packages that the tests themselves run on."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOURCES = ("core", "tracer_gui", "resources")


def pip(*arguments):
    options = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")
    subprocess.run([sys.executable, "-m", "pip", *arguments, *options], check=True)


@dataclass(frozen=True)
class Environment:
    folder: Path

    def path(self, name):
        return Path(sysconfig.get_path(name, "venv", {"base": str(self.folder)}))

    def program(self, name):
        return shutil.which(name, path=self.path("scripts"))


@pytest.fixture(scope="session")
def install(tmp_path_factory):
    def install(requirement):
        made = Environment(tmp_path_factory.mktemp("environment"))
        venv.create(made.folder)
        # A folder named in this way is searched, but its own .pth files are not read. One of
        # those points at the checkout.
        (made.path("purelib") / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        pip("--python", made.program("python"), "install", "--ignore-installed", requirement)
        return made

    return install


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The sources as they are now, committed to a repository of their own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in SOURCES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for command in ("init --quiet", "add .", "commit --quiet --no-gpg-sign --message Sources"):
        subprocess.run([*git, *command.split()], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="session")
def from_wheel(repository, install, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--wheel-dir", folder, repository)
    return install(next(folder.glob("tracer-*.whl")))
