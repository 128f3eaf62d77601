"""A program that follows a release's user docs keeps working. `surface.txt` lists what they show.

Add to it what the docs newly show. Remove a name only with an upgrade step in the changelog.
"""

import dataclasses
import inspect
import re
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer

from kibitz.catalog import game_type
from kibitz.cli.main import app
from kibitz.web.app import create_app

TEXT = re.sub(r"\n +", " ", Path(__file__).with_name("surface.txt").read_text())
PROMISED = dict(re.findall(r"^(\w.*): (.*)", TEXT, re.MULTILINE))
MODULES = [
    "",
    ".shed",
    ".rummikub",
    ".ludo",
    ".coach",
    ".arena",
    ".envs",
    ".envs.openspiel",
    ".envs.search",
]


def python_names(owner):
    thing = resolve_name(owner)
    fields = [
        name for base in getattr(thing, "__mro__", ()) for name in inspect.get_annotations(base)
    ]
    parameters = inspect.signature(thing).parameters if callable(thing) else ()
    return {*dir(thing), *fields, *(f"{name}=" for name in parameters)}


def command_names(words):
    command = typer.main.get_command(app)
    for word in words:
        command = command.commands[word]
    flags = {flag for each in command.params for flag in [*each.opts, *each.secondary_opts]}
    return flags | set(getattr(command, "commands", ()))


def route_names(method, prefix):
    paths = create_app().openapi()["paths"]
    found = (path for path in paths if method.lower() in paths[path])
    return {re.sub(r"{\w+}", "{}", path).removeprefix(f"{prefix}/") for path in found}


def names_under(owner):
    match owner.split():
        case ["kibitz"]:
            return python_names(owner) | command_names([])
        case ["kibitz", *words]:
            return command_names(words)
        case ["bot", game]:
            return set(game_type(game).bots)
        case ["bot", game, bot]:
            return {field.name for field in dataclasses.fields(game_type(game).bots[bot])}
        case ["rules", game]:
            return set(game_type(game).facts.presets)
        case ["rules", game, preset]:
            return set(game_type(game)(preset).rules.options())
        case [method, prefix]:
            return route_names(method, prefix)
    return python_names(owner)


@pytest.mark.parametrize("owner", PROMISED)
def test_nothing_promised_has_gone(owner):
    assert set(PROMISED[owner].split()) - names_under(owner) == set()


@pytest.mark.parametrize("suffix", MODULES)
def test_every_public_function_and_class_is_documented(suffix):
    module = import_module(f"kibitz{suffix}")
    for name in module.__all__:
        if callable(thing := getattr(module, name)):
            assert thing.__doc__, name
            assert not thing.__doc__.startswith(f"{name}("), name  # as a dataclass generates it
