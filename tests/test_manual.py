"""The manual is true: its examples run, its links lead somewhere, its commands exist."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
import typer

from kibitz.cli.main import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def sessions(page):
    """Each command of a page, with what it is shown to print. A forecast depends on the machine."""
    text = "".join(blocks(page, "console"))
    found = re.findall(r"^\$ (?:kibitz|\./run) (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)
    return [each for each in found if not re.search(r"--cost|\.jpg", each[0])]


@pytest.mark.parametrize("name", ["README", "shed", "shed-reference", "rummikub", "ludo"])
def test_the_guides_show_what_commands_print(kibitz, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = sessions(next(page for page in PAGES if page.stem == name))
    assert found
    for command, shown in found:
        ran, expected = kibitz(*shlex.split(command)), shown.replace("…\n", "...\n")
        assert ran.status == 0, ran.err
        assert doctest.OutputChecker().check_output(expected, ran.out, FLAGS), ran.out


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>> " in page.read_text()], ids=lambda page: page.name
)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(blocks(page, "(?:python|pycon)"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, None, 0)
    result = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert (result.failed, result.attempted) == (0, page.read_text().count(">>> "))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@each_page
def test_commands_and_flags_exist(page):
    root = typer.main.get_command(app)
    for line in re.findall(
        r"(?:^|`|\$ )(?:kibitz|\./run) ([^`\n#|]*)", page.read_text(), re.MULTILINE
    ):
        command, words = root, line.split()
        while words and hasattr(command, "commands") and re.fullmatch("[a-z]+", words[0]):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        flags = {flag for each in command.params for flag in [*each.opts, *each.secondary_opts]}
        assert set(re.findall(r"(?<= )--[a-z-]+", line)) <= flags | {"--help"}, line
