"""Saved games as arrays, to learn from."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kibitz.catalog import replay
from kibitz.core.errors import KibitzError
from kibitz.core.match import AnyMatch
from kibitz.core.record import Record
from kibitz.core.runtime import progress
from kibitz.envs.encoder import Features, encoder_type

Source = Record | str | PathLike[str]


class Dataset(NamedTuple):
    """A row for each action that an agent would have taken to play the same games."""

    observations: Features
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    results: Features  # the mover's final score; NaN if the game was not played to its end
    movers: NDArray[np.int64]
    players: NDArray[np.str_]  # the mover's name in the saved game
    games: NDArray[np.int64]  # the game's place among those given, a folder's by their names


def dataset(games: Source | Iterable[Source]) -> Dataset:
    """Saved games under one set of rules: files, folders of them, or records.

    >>> from kibitz import Match, load_game
    >>> match = Match(load_game("shed", "3"))
    >>> match.play(1)
    >>> dataset(match.record()).actions.tolist()
    [1]
    """
    given = [games] if isinstance(games, Record | str | PathLike) else list(games)
    sources = [each for source in given for each in _expanded(source)]
    columns, first = [], None
    with progress.task(f"Reading {len(sources):,} games", len(sources)) as advance:
        for number, source in enumerate(sources):
            try:
                match = replay(source if isinstance(source, Record) else Record.load(source))
                rules = f"{match.game.name} {match.game.spec}"
                if rules != (first := first or rules):
                    raise KibitzError(f"its rules are {rules}, and the first game's are {first}")
                if rows := [(*row, number) for row in _rows(match)]:
                    columns.append(list(map(np.array, zip(*rows, strict=True))))
            except KibitzError as error:
                name = f"game {number}" if isinstance(source, Record) else source
                raise type(error)(f"{name}: {error}") from None
            advance(1)
    if not columns:
        raise KibitzError("there is no saved game here with a move in it")
    return Dataset(*map(np.concatenate, zip(*columns, strict=True)))


def _expanded(source: Source) -> list[Source]:
    is_folder = not isinstance(source, Record) and Path(source).is_dir()
    return [*sorted(Path(str(source)).glob("*.json"))] if is_folder else [source]


def _rows(match: AnyMatch) -> Iterator[tuple[Any, ...]]:
    game, kind = match.game, encoder_type(match.game.name)
    scores = game.scores(match.state) if match.mover is None else [np.nan] * game.players
    for state, move in zip(match.states, match.moves, strict=False):
        mover = game.mover(state) or 0
        encoder = kind(kind.view_before(game.view(state, mover), move), mover, mover)
        about, turn = (np.float32(scores[mover]), mover, match.players[mover]), []
        for action in encoder.encode(move):
            turn.append((encoder.observation(), encoder.mask().astype(bool), action, *about))
            if encoder.decode(action) is not None:  # a turn that no actions make is left out
                yield from turn
