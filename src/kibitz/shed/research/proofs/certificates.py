"""Certificates: proofs in a plain format, for a checker that shares no code with Kibitz."""

import json
import lzma
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from kibitz.core.errors import TooLargeError
from kibitz.core.files.formats import Format
from kibitz.core.files.storage import replacing
from kibitz.core.runtime import progress
from kibitz.core.runtime.machine import require_memory
from kibitz.shed.exact.null_window import flat_table, new_memo
from kibitz.shed.exact.solver import PER_BYTE
from kibitz.shed.exact.solving import table_for
from kibitz.shed.research.proofs import strategy
from kibitz.shed.research.proofs.pruning import lines_of
from kibitz.shed.research.proofs.strategy import (
    ANN_LEADS,
    HAND,
    SCORE,
    TALON,
    Goal,
    Listing,
    Numbers,
    Turn,
)
from kibitz.shed.research.proofs.theorem import Theorem, every_deal, weakest
from kibitz.shed.rules.orders import covers
from kibitz.shed.rules.position import Deck, Position

FORMAT = Format("kibitz-shed-certificate", 1, "a Shed certificate")
CLAIMS_PER_CALL, MOST_CLAIMS = 256, 10_000_000


@dataclass(frozen=True)
class Certificate:
    """A statement, and the claims that prove it."""

    statement: dict[str, Any]
    lines: list[str] = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Write it as text, which is compressed if the name ends in `.xz`."""
        content = "\n".join([json.dumps(FORMAT.wrap(self.statement)), *self.lines, ""]).encode()
        with replacing(Path(path)) as file:
            file.write(lzma.compress(content, preset=2) if str(path).endswith(".xz") else content)


def certify(subject: Position | Theorem) -> Certificate:
    """A certificate of a position's result, or of what `prove` has found.

    >>> certify(Deck.parse(4).start()).statement["result"]
    'win'
    """
    return _of_theorem(subject) if isinstance(subject, Theorem) else _of_position(subject)


def _of_theorem(theorem: Theorem) -> Certificate:
    cases = every_deal(theorem.mixed_case)
    goals = [
        (case, 2 * held + bob_leads)
        for bob_leads, always, mixed in [
            (0, theorem.leader, theorem.mixed_leader),
            (1, theorem.second, theorem.mixed_second),
        ]
        for case, patterns in [(cases[0], mixed), *((case, always) for case in cases)]
        for held in weakest(patterns)
    ]
    statement = {key: value for key, value in theorem.to_json().items() if key != "weakest"}
    return Certificate(statement, lines_of(theorem.proof, goals))


def _of_position(position: Position) -> Certificate:
    """A draw needs only outcomes. A win needs distances, which give its claims their order."""
    deck = position.deck
    result = table_for(position, outcome_only=True).probe(position).result
    claims = _claims(position, result)
    order = np.lexsort([-claims[:, SCORE], np.bitwise_count(claims[:, TALON])])
    statement = {
        "result": result,
        **{place: cards for place, cards in position.to_json().items() if place != "talon"},
        "deck": {
            "cards": deck.names,
            "beats": covers(deck.names, deck.below),
            "rule": deck.rule,
            "play": "normal" if deck.normal_play else "standard",
        },
    }
    return Certificate(statement, _written(deck, claims[order]))


def _claims(position: Position, result: str) -> Numbers:
    deck, is_draw = position.deck, result == "draw"
    table = flat_table(table_for(position, outcome_only=is_draw), position.talon)
    size = len(table.content) // 2 if table.step else len(table.content) * PER_BYTE
    require_memory(2 * size, "this certificate")
    # The memory of `claims` is touched only as far as it is filled.
    covered, claims = (
        np.zeros((2, size), np.bool_),
        np.empty((min(2 * size + 1, MOST_CLAIMS), 4), np.int64),
    )
    length, memos = np.zeros(1, np.int64), (new_memo(deck), new_memo(deck))
    listing = Listing(table, is_draw, is_draw and deck.is_one_suit, covered, claims, length, *memos)
    cards = position.hand, position.opponent, position.pile, position.talon
    for anns_move in {"win": [True], "loss": [False], "draw": [True, False]}[result]:
        listing.walked[0] += 1
        turn = Turn(*cards, deck.allowed(position.pile), anns_move)
        strategy.walk(listing, Goal(position.talon, 1), turn)
    done = 0
    with progress.task("Following the strategy") as advance:
        while done < length[0]:
            strategy.extend(listing, done, done := min(done + CLAIMS_PER_CALL, int(length[0])))
            advance(CLAIMS_PER_CALL)
            if length[0] == len(claims):
                raise TooLargeError(f"this certificate would have over {MOST_CLAIMS:,} claims")
    return claims[:done]


def _written(deck: Deck, claims: Numbers) -> list[str]:
    letters = np.full((len(claims), 2 + deck.size), b" ", "S1")
    letters[:, 0] = np.where(claims[:, ANN_LEADS], b"A", b"B")
    for card in range(deck.size):
        place = (claims[:, HAND] >> card & 1) + 2 * (claims[:, TALON] >> card & 1)
        letters[:, 2 + card] = np.array([b"b", b"a", b"t"])[place]
    return [line.decode() for line in letters.view(f"S{2 + deck.size}").ravel().tolist()]
