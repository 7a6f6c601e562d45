"""docs/commands keeps up with the program."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from tracer_core.cli.app import app

DOCS = Path(__file__).parents[2] / "docs"


def commands(command, words):
    if not hasattr(command, "commands"):
        return {words: command}
    return {
        name: leaf
        for word, child in command.commands.items()
        for name, leaf in commands(child, f"{words} {word}").items()
    }


COMMANDS = commands(get_command(app), "tracer")


def sections():
    pages = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("commands/*.md"))
    parts = re.split(r"^#+ (.*)$", pages, flags=re.MULTILINE)
    titled = zip(parts[1::2], parts[2::2], strict=True)
    return {title.strip("`"): text for title, text in titled if title.startswith("`tracer ")}


def test_every_command_has_a_section_and_every_section_a_command():
    assert set(sections()) == set(COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_section_names_every_option_of_its_command(name):
    options = {o for each in COMMANDS[name].params for o in each.opts if o.startswith("--")}
    assert options <= set(re.findall(r"--[a-z-]+", sections()[name]))


@pytest.mark.parametrize("page", sorted(DOCS.rglob("*.md")), ids=lambda page: page.name)
def test_links_lead_to_pages_that_exist(page):
    targets = re.findall(r"\]\(([\w./-]+\.(?:md|png|jpg))", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).is_file()] == []
