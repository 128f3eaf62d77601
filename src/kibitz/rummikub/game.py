"""Whole games, under any rules. A move is a whole turn."""

import re
from collections.abc import Sequence
from itertools import chain

from kibitz.core.chance import Rng
from kibitz.core.errors import IllegalMoveError, KibitzError, check_range, quote
from kibitz.core.game import Facts, Game
from kibitz.core.text import whole_number
from kibitz.rummikub.bots import BOTS
from kibitz.rummikub.explain.review import Review, review_game
from kibitz.rummikub.rules.history import deed_of
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import tiles_on
from kibitz.rummikub.rules.position import Position, unchecked
from kibitz.rummikub.rules.presets import PRESETS, Rules, check_supply
from kibitz.rummikub.rules.reader import read_table, read_tiles
from kibitz.rummikub.rules.spelling import clean
from kibitz.rummikub.rules.state import (
    DRAW,
    MOST_TURNS,
    PENALTY,
    Move,
    State,
    View,
    passes_after,
    round_scores,
)
from kibitz.rummikub.rules.tiles import without


class Rummikub(Game[State, Move, View]):
    """The game.

    >>> game = Rummikub("standard,jokers=4", players=3)
    >>> state = game.play(game.start(seed=1), DRAW)
    >>> game.view(state, 1).rack_sizes
    (15, 14, 14)
    """

    name = "rummikub"
    facts = Facts(
        title="Rummikub",
        summary="Empty your rack by laying runs and groups, and rearranging the table.",
        information="hidden",
        chance="the order of the pool",
        zero_sum=True,
        players=range(2, 7),
        presets={
            "standard": "106 tiles with 2 jokers; open with 30",
            "mini-rummy": "4 jokers, 12 tiles dealt; table tiles may be taken back",
            "cards": "two packs with 6 jokers; open with 40, runs wrap, tiles may be taken back",
            "six-player": "three of each tile and 4 jokers, for up to six",
        },
    )
    bots = BOTS

    def __init__(self, rules: str | Rules | None = None, players: int | None = None) -> None:
        self.rules = PRESETS.parse(rules, players)
        self.spec = str(self.rules)
        self.players = self.rules.players

    def start(self, seed: int = 0, setup: str = "") -> State:
        """A setup deals chosen racks, parted by `/`. Other seats are dealt as usual.

        It may go on with a table, and the seats that have opened: if not given, all once there
        is a table. Seat 0 moves first, and the pool holds the tiles that are left.

        >>> Rummikub().start(setup="r4 j / k1 k2; table=r1-3; opened=0").opened
        (True, False)
        """
        state = self.undealt(setup)
        pool, racks = tuple(Rng(seed).shuffled(state.pool)), []
        for rack in state.racks:
            if not rack:
                rack, pool = tuple(sorted(pool[: self.rules.deal])), pool[self.rules.deal :]
            racks.append(rack)
        return State(pool, tuple(racks), state.table, state.opened)

    def undealt(self, setup: str) -> State:
        """What a setup says. The pool is in order, and the racks that are to be dealt are empty."""
        text, *parts = re.split(r"(?:^|;)\s*(table|opened)\s*=", setup, flags=re.IGNORECASE)
        given = {key.lower(): value for key, value in zip(parts[::2], parts[1::2], strict=True)}
        table = read_table(given["table"], self.rules) if "table" in given else ()
        opened = list(range(self.players)) if table else []
        if "opened" in given:
            opened = [
                whole_number(word, "a seat") for word in given["opened"].replace(",", " ").split()
            ]
        for seat in opened:
            check_range("a seat that has opened", seat, 0, self.players - 1)
        chosen = [read_tiles(rack, self.rules) for rack in text.split("/")] if text else []
        if len(chosen) > self.players:
            raise KibitzError(f"the setup has {len(chosen)} racks, but {self.players} play")
        check_supply(placed := [*chain(*chosen), *tiles_on(table)], self.rules)
        pool = without(self.rules.tiles, placed)
        racks = chosen + [()] * (self.players - len(chosen))
        if len(pool) < racks.count(()) * self.rules.deal:
            raise KibitzError("the setup leaves too few tiles for the other racks")
        return State(pool, tuple(racks), table, tuple(s in opened for s in range(self.players)))

    def mover(self, state: State) -> int | None:
        over = not all(state.racks) or state.passes >= self.players or state.turns >= MOST_TURNS
        return None if over else state.turns % self.players

    def play(self, state: State, move: Move) -> State:
        if (seat := self.mover(state)) is None:
            raise IllegalMoveError("the game is over")
        if not isinstance(move, Move):
            raise IllegalMoveError(f"{quote(move)} is not a Rummikub move")
        racks, opened, pool, table = list(state.racks), list(state.opened), state.pool, state.table
        if move.table is None:
            drawn, pool = pool[: move.draws], pool[move.draws :]
            racks[seat] = tuple(sorted(racks[seat] + drawn))
        else:
            position, table = self._position(state, seat), move.table
            if fault := why_illegal(position, table):
                raise IllegalMoveError(fault)
            racks[seat], opened[seat] = position.rack_after(table), True
        passes = passes_after(move, state.passes, len(state.pool), self.rules)
        history = list(state.history) or [()] * self.players
        history[seat] += (deed_of(state.table, move.table),)
        course = state.turns + 1, passes, tuple(history)
        return State(pool, tuple(racks), table, tuple(opened), *course)

    def view(self, state: State, player: int) -> View:
        check_range("the player", player, 0, self.players - 1)
        position, sizes = self._position(state, player), tuple(map(len, state.racks))
        course = state.turns, state.passes, state.history
        return View(player, position, sizes, state.opened, len(state.pool), *course)

    def scores(self, state: State) -> tuple[float, ...]:
        return round_scores([self.rules.points(rack) for rack in state.racks])

    def write_move(self, state: State, move: Move) -> str:
        return "pass" if move.table is None and not state.pool else str(move)

    def read_move(self, state: State, text: str) -> Move:
        """`draw`, `pass`, or the whole table as the turn leaves it (`clear` if it is empty)."""
        word = clean(text)
        if not word:
            raise KibitzError("a move is `draw`, or the table as the turn leaves it")
        if word in ("draw", "pass"):
            return DRAW
        return Move(() if word == "clear" else read_table(text, self.rules))

    def read_saved_move(self, state: State, text: str) -> Move:
        return PENALTY if text == str(PENALTY) else self.read_move(state, text)

    def review(self, states: Sequence[State], moves: Sequence[Move]) -> Review:
        seats = [turn % self.players for turn in range(len(moves))]
        return review_game(list(map(self.view, states, seats)), moves, states)

    def _position(self, state: State, seat: int) -> Position:
        return unchecked(state.racks[seat], state.table, self.rules, state.opened[seat])
