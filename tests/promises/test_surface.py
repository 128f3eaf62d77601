"""Programs written against a release keep working. `surface.txt` lists what they may use.

After adding to it on purpose, run this file as a script to append the new lines. Never remove one.
"""

import dataclasses
import inspect
from importlib import import_module
from pathlib import Path

import typer

from kibitz.catalog import GAMES, game_type
from kibitz.cli.main import app
from kibitz.web.app import create_app

PINNED = Path(__file__).with_name("surface.txt")
MODULES = ["", ".shed", ".rummikub", ".ludo", ".arena", ".envs", ".envs.openspiel", ".envs.search"]


def public_names():
    for suffix in MODULES:
        module = import_module(f"kibitz{suffix}")
        for name in module.__all__:
            yield f"kibitz{suffix}.{name}", getattr(module, name)


def parameters(name, function):
    """A line for each, so that a new optional parameter only adds a line."""
    listed = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(listed):
        where = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else place
        yield f"{name}({where}: {parameter.name})"
    yield f"{name} requires {sum(p.default is p.empty for p in listed)}"


def python_surface():
    for name, thing in public_names():
        yield name
        if inspect.isfunction(thing):
            yield from parameters(name, thing)
        elif inspect.isclass(thing):
            yield from class_surface(name, thing)


def class_surface(name, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("kibitz")]
    members = {key for base in ours for key in [*vars(base), *inspect.get_annotations(base)]}
    for key in sorted(members):
        if not key.startswith(("_", "model_")):
            yield f"{name}.{key}"
            if inspect.isroutine(member := getattr(kind, key, None)) and callable(member):
                yield from parameters(f"{name}.{key}", member)
    if not dataclasses.is_dataclass(kind) and inspect.isfunction(vars(kind).get("__init__")):
        yield from parameters(name, kind.__init__)


def command_surface(command=None, path="kibitz"):
    command = command or typer.main.get_command(app)
    yield path
    for parameter in command.params:
        yield from (f"{path} {flag}" for flag in [*parameter.opts, *parameter.secondary_opts])
    for name, child in getattr(command, "commands", {}).items():
        yield from command_surface(child, f"{path} {name}")


def spec_surface():
    for game in GAMES:
        kind = game_type(game)
        for preset in kind.facts.presets:
            rules = getattr(kind(preset), "rules", None)
            yield f"rules {game} {preset}"
            yield from (
                f"rules {game} {preset},{key}" for key in (rules.options() if rules else ())
            )
        for name, bot in kind.bots.items():
            yield f"bot {game} {name}"
            yield from (f"bot {game} {name}:{field.name}" for field in dataclasses.fields(bot))


def web_surface():
    description = create_app().openapi()
    for path, methods in description["paths"].items():
        for method, route in methods.items():
            yield (name := f"{method.upper()} {path}")
            yield from (f"{name} {each['name']}" for each in route.get("parameters", []))
            if body := route.get("requestBody", {}).get("content", {}).get("application/json"):
                model = body["schema"]["$ref"].rpartition("/")[2]
                keys = description["components"]["schemas"][model]["properties"]
                yield from (f"{name} {key}" for key in keys)


def surface():
    return {*python_surface(), *command_surface(), *spec_surface(), *web_surface()}


def pinned():
    return set(PINNED.read_text().splitlines())


def test_nothing_promised_has_gone_and_nothing_is_public_by_accident():
    now = surface()
    assert sorted(pinned() - now) == []
    assert sorted(now - pinned()) == []


def test_every_public_function_and_class_is_documented():
    documented = {name: thing.__doc__ for name, thing in public_names() if callable(thing)}
    generated = [
        name
        for name, doc in documented.items()
        if not doc or doc.startswith(name.split(".")[-1] + "(")
    ]
    assert generated == []


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned() | surface())))
