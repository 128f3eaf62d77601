"""The games that the app can show: those of the catalog with a module in this package."""

from functools import cache
from types import ModuleType
from typing import Any, Union, get_type_hints

from typing_extensions import TypeAliasType

from kibitz.catalog import GAMES, adapter, adapters
from kibitz.web.presenter import Presenter


def names() -> list[str]:
    return adapters(__package__)


def module(game: str) -> ModuleType:
    """It has a `router` and a `PRESENTER`."""
    return adapter(__package__, game, "in the app")


@cache
def presenter(game: str) -> Presenter[Any, Any, Any]:
    found: Presenter[Any, Any, Any] = module(game).PRESENTER
    return found


def any_answer(method: str) -> Any:
    """The union of what the presenters' method returns, named `ShedBoard`, `LudoBoard`…"""
    alias: Any = TypeAliasType
    returned = {name: get_type_hints(getattr(presenter(name), method)) for name in names()}
    each = [
        alias(GAMES[name] + method.title(), hints["return"]) for name, hints in returned.items()
    ]
    return Union[*each]
