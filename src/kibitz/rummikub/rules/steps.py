"""A turn as short steps that a person can follow.

The tiles that move are grouped into transfers, which are put in the order that leaves the fewest
broken melds on the way. Every step is carried out on a `Turn`.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from typing_extensions import TypedDict

from kibitz.rummikub.rules.legality import usable_tiles
from kibitz.rummikub.rules.locks import LockOutcome, exchanges, lock_outcomes
from kibitz.rummikub.rules.melds import Meld, Table, tiles_on, unmatched
from kibitz.rummikub.rules.opening import find_opening, opening_worth
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import opening_tiles
from kibitz.rummikub.rules.rows import Row, in_order, settled
from kibitz.rummikub.rules.tiles import JOKER, NAMES, Tile, Token, colour, rank, tile_of, without
from kibitz.rummikub.rules.transfers import Transfer, find_transfers
from kibitz.rummikub.rules.turn import Operation, OperationJson, Turn


class StepJson(TypedDict):
    text: str
    tiles: list[str]
    operations: list[OperationJson]
    rack: list[str]
    table: list[list[str]]


@dataclass(frozen=True)
class Step:
    """One instruction, the operations that carry it out, and how things lie afterwards."""

    text: str
    operations: tuple[Operation, ...]
    rack: tuple[Tile, ...]
    table: tuple[Row, ...]  # numbered as in a `Turn`: a row that has been emptied stays

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """The tiles that move."""
        picked = [op.tokens[0].tile for op in self.operations if op.operator == "pick"]
        laid = [t.tile for op in self.operations if op.operator != "pick" for t in op.tokens]
        return (*picked, *without(laid, picked))

    def to_json(self) -> StepJson:
        return {
            "text": self.text,
            "tiles": [NAMES[tile] for tile in self.tiles],
            "operations": [operation.to_json() for operation in self.operations],
            "rack": [NAMES[tile] for tile in self.rack],
            "table": [list(map(str, row)) for row in self.table],
        }

    def __str__(self) -> str:
        return self.text


def explain(position: Position, table: Table) -> tuple[tuple[Step, ...], Table]:
    """The steps from a position to a table, and that table in the order that they leave it.

    >>> from kibitz.rummikub.rules.reader import read_table
    >>> position = Position("r5", "r3-9")
    >>> steps, _ = explain(position, read_table("r3-5, r5-9", position.rules))
    >>> for step in steps: print(step)
    Split r3–r9 after r4
    Add r5 to r3 r4
    """
    planner = _Planner(position, table)
    planner.run()
    return tuple(planner.steps), tuple(
        table[i] for i in sorted(planner.homes, key=planner.homes.__getitem__)
    )


class _Option(NamedTuple):
    """A step that could come next. Only the one that is taken is put into words."""

    transfers: list[Transfer]
    describe: Callable[[], str]
    operations: list[Operation]


class _Planner:
    def __init__(self, position: Position, table: Table) -> None:
        self.position, self.new, self.wrap = position, table, position.rules.wrap
        self.turn = Turn.begin(position)
        self.steps: list[Step] = []
        self.homes: dict[int, int] = {}
        self.transfers: list[Transfer] = []

    def run(self) -> None:
        rules = self.position.rules
        own = usable_tiles(self.position, self.position.rack_after(self.new))
        if not self.position.opened and rules.play_after_opening:
            self._open(opening_tiles(own, rules))
        outcomes = self._unlock(own) if rules.locked_jokers else {}
        old = [meld for row in self.turn.rows if (meld := settled(row, self.wrap))]
        self.transfers, self.homes = find_transfers(old, self.new, outcomes)
        self.transfers = [
            p for p in self.transfers if p.source is None or p.source != self._home(p)
        ]
        self._exchange_jokers(old)
        while self.transfers:
            options = list(self._options())
            tidiest = min(options, key=self._mess) if len(options) > 1 else options[0]
            done, describe, operations = tidiest
            self._take(describe(), operations)
            self.transfers = [transfer for transfer in self.transfers if transfer not in done]
            if (target := done[0].target) is not None:
                self.homes.setdefault(target, operations[-1].meld)
        self._name_jokers()

    def _open(self, own: tuple[Tile, ...]) -> None:
        """The opening melds come first; if it can be, they are melds that stay."""
        staying: list[Meld] = []
        for meld in sorted(unmatched(self.new, self.position.table), key=lambda m: -m.worth):
            if not without(tiles_on([*staying, meld]), own):
                staying.append(meld)
        rules = self.position.rules
        enough = staying and opening_worth(staying, rules) >= rules.opening
        for meld in staying if enough else find_opening(own, rules) or ():
            place = Operation("place", meld.tokens, len(self.turn.rows))
            self._take(f"Open with {_say(meld.tokens, named=True)}", [place])

    def _unlock(self, own: tuple[Tile, ...]) -> dict[int, LockOutcome]:
        """Make the exchanges that locked melds need, and say where each must then go."""
        locked = {i: meld for i, meld in enumerate(self.position.table) if meld.jokers}
        found = lock_outcomes(list(locked.values()), self.new, own) or []
        outcomes = dict(zip(locked, found, strict=False))
        for index, outcome in outcomes.items():
            for tile in outcome.exchanged:
                if tile not in self.turn.rack:  # it went into the opening
                    opening = range(len(self.position.table), len(self.turn.rows))
                    source = next(i for i in opening if Token(tile, tile) in self.turn.rows[i])
                    self._swap(source, index, tile)
                else:
                    self._exchange(index, tile)
        return outcomes

    def _exchange_jokers(self, old: Sequence[Meld]) -> None:
        """Where a rack tile arrives in the place that a joker leaves, say so in one step."""
        for arriving in [transfer for transfer in self.transfers if transfer.source is None]:
            if (home := self._home(arriving)) is None:
                continue
            for token, _ in list(arriving.pairs):
                leaving = [
                    (transfer, pair)
                    for transfer in self.transfers
                    for pair in transfer.pairs
                    if transfer.source == home and pair[0].tile == JOKER
                    if pair[0].face == token.tile or not old[home].is_run
                ]
                if leaving and token.tile in exchanges(old[home]):
                    transfer, pair = leaving[0]
                    self._exchange(home, token.tile)
                    arriving.pairs.remove((token, token))
                    transfer.pairs.remove(pair)
                    if transfer.target is not None:
                        self._from_rack(transfer.target).pairs.append((pair[1], pair[1]))
        self.transfers = [transfer for transfer in self.transfers if transfer.pairs]

    def _from_rack(self, target: int) -> Transfer:
        for transfer in self.transfers:
            if transfer.source is None and transfer.target == target:
                return transfer
        self.transfers.append(Transfer(None, target, []))
        return self.transfers[-1]

    def _exchange(self, index: int, tile: Tile) -> None:
        self._take(
            f"Take the joker from {self._row(index)} and put {NAMES[tile]} there",
            [
                Operation("pick", (Token(JOKER, tile),), index),
                Operation("put", (Token(tile, tile),), index),
            ],
        )

    def _swap(self, source: int, index: int, tile: Tile) -> None:
        real, joker = (Token(tile, tile),), (Token(JOKER, tile),)
        self._take(
            f"Swap {NAMES[tile]} in {self._row(source)} with the joker in {self._row(index)}",
            [
                *(Operation("pick", real, source), Operation("pick", joker, index)),
                *(Operation("put", real, index), Operation("put", joker, source)),
            ],
        )

    def _options(self) -> Iterable[_Option]:
        for transfer in self.transfers:
            if transfer.target is None:
                yield _Option([transfer], partial(self._taking_back, transfer), _picks(transfer))
            elif (home := self._home(transfer)) is not None:
                operations = _picks(transfer) + _puts(transfer, home)
                yield _Option([transfer], partial(self._adding, transfer, home), operations)
        for target in {transfer.target: None for transfer in self.transfers}:
            if target is not None and target not in self.homes:
                yield self._starting(target)

    def _taking_back(self, transfer: Transfer) -> str:
        where = " onto your rack" if self.position.rules.take_back else ", to lay again this turn"
        return f"Take {self._taking(transfer)}{where}"

    def _adding(self, transfer: Transfer, home: int) -> str:
        if transfer.source is None:
            return (
                f"Add {_say([then for _, then in transfer.pairs], named=True)} to {self._row(home)}"
            )
        if len(transfer.pairs) == len(self.turn.rows[transfer.source]) >= 3:
            return f"Join {self._row(transfer.source)} to {self._row(home)}"
        return f"Move {self._taking(transfer)} to {self._row(home)}"

    def _starting(self, target: int) -> _Option:
        """The first step of a meld that has no home: split a run for it, or make it whole."""
        transfers = [transfer for transfer in self.transfers if transfer.target == target]
        row, meld = len(self.turn.rows), self.new[target]
        for transfer in transfers:
            if text := self._splitting(transfer):
                return _Option(
                    [transfer], partial(str, text), _picks(transfer) + _puts(transfer, row)
                )
        operations = [operation for transfer in transfers for operation in _picks(transfer)]
        operations.append(Operation("place", meld.tokens, row))
        return _Option(transfers, partial(self._making, meld, transfers), operations)

    def _making(self, meld: Meld, transfers: list[Transfer]) -> str:
        taken = [self._taking(transfer) for transfer in transfers if transfer.source is not None]
        # Put first, a leftover would seem to come from the meld that is named after it.
        taken.sort(key=lambda words: words.startswith("the leftover"))
        text = f"{'Make' if taken else 'Lay'} {_say(meld.tokens, named=True)}"
        if taken:
            text += f", taking {' and '.join(filter(None, (', '.join(taken[:-1]), taken[-1])))}"
        return text

    def _splitting(self, transfer: Transfer) -> str | None:
        if transfer.source is None or not 2 <= transfer.steady == len(transfer.pairs):
            return None
        row, size = in_order(self.turn.rows[transfer.source], self.wrap), len(transfer.pairs)
        if len(row) - size >= 2 and len({colour(token.face) for token in row}) == 1:
            for end, last in (row[:size], size - 1), (row[-size:], -size - 1):
                if set(end) == {now for now, _ in transfer.pairs}:
                    return f"Split {_say(row)} after {row[last]}"
        return None

    def _name_jokers(self) -> None:
        """A joker that has stayed in its row may have to stand for something else."""
        for target, home in self.homes.items():
            meld, row = self.new[target], in_order(self.turn.rows[home], self.wrap)
            if row != meld.tokens and set(row) != set(meld.tokens):
                jokers = [token for token in self.turn.rows[home] if token.tile == JOKER]
                picks = [Operation("pick", (token,), home) for token in jokers]
                puts = [Operation("put", (Token(JOKER, face),), home) for face in meld.jokers]
                self._take(f"Lay {_say(row)} out as {_say(meld.tokens, named=True)}", picks + puts)

    def _mess(self, option: _Option) -> int:
        """How many more rows are broken after a step than before."""
        before, after = self.turn.rows, self.turn.apply(*option.operations).rows
        touched = {operation.meld for operation in option.operations}
        return sum(
            sign
            for sign, rows in ((1, after), (-1, before))
            for index in touched
            if index < len(rows) and rows[index] and not settled(rows[index], self.wrap)
        )

    def _take(self, text: str, operations: list[Operation]) -> None:
        before, self.turn = self.turn.rows, self.turn.apply(*operations)
        last = operations[-1]
        if last.operator == "put" and last.meld < len(before):
            # A tile added to a run can push its joker along, which a person should be told.
            known = {token for operation in operations for token in operation.tokens}
            known.update(in_order(before[last.meld], self.wrap))
            meld = settled(self.turn.rows[last.meld], self.wrap)
            if meld and meld.is_run and (pushed := [t for t in meld.tokens if t not in known]):
                text += f", with {_say(pushed, named=True)}"
        self.steps.append(Step(text, tuple(operations), self.turn.rack, self.turn.table))

    def _home(self, transfer: Transfer) -> int | None:
        return None if transfer.target is None else self.homes.get(transfer.target)

    def _row(self, index: int) -> str:
        return _say(in_order(self.turn.rows[index], self.wrap))

    def _taking(self, transfer: Transfer) -> str:
        assert transfer.source is not None
        row = self.turn.rows[transfer.source]
        if len(transfer.pairs) == len(row):
            return f"the leftover {self._row(transfer.source).removeprefix('the ')}"
        return f"{_say([now for now, _ in transfer.pairs])} from {self._row(transfer.source)}"


def _picks(transfer: Transfer) -> list[Operation]:
    if transfer.source is None:
        return []
    return [Operation("pick", (now,), transfer.source) for now, _ in transfer.pairs]


def _puts(transfer: Transfer, row: int) -> list[Operation]:
    return [Operation("put", (then,), row) for _, then in transfer.pairs]


def _say(tokens: Sequence[Token], named: bool = False) -> str:
    """Tiles as one would say them: a run of four or more real tiles by its ends."""
    if len(tokens) == 1 and tokens[0].tile == JOKER:
        return f"the joker as {NAMES[tokens[0].face]}" if named else "the joker"
    tiles = [token.tile for token in tokens]
    in_a_row = all(b == tile_of(colour(a), rank(a) + 1) for a, b in pairwise(tiles))
    if len(tiles) > 3 and JOKER not in tiles and in_a_row:
        return f"{NAMES[tiles[0]]}–{NAMES[tiles[-1]]}"
    return " ".join(str(token) if named else NAMES[token.tile] for token in tokens)
