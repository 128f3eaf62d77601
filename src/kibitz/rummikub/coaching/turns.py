"""Turns as the coach sees them. Each is judged as the review judges it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from kibitz.core.coaching import (
    Coaching,
    Decision,
    Json,
    Judgement,
    Played,
    Puzzle,
    fingerprint,
)
from kibitz.core.errors import KibitzError
from kibitz.core.schema import Integer, Schema
from kibitz.core.seats import PERSON
from kibitz.rummikub import rounds
from kibitz.rummikub.bots import LADDER
from kibitz.rummikub.coaching.puzzles import USUAL_DIFFICULTY, RackPuzzle, puzzle
from kibitz.rummikub.exact.play import best_play
from kibitz.rummikub.explain.analysis import percent, rack_after
from kibitz.rummikub.explain.opponents import view_of
from kibitz.rummikub.explain.review import NOTICEABLE, judge_turn, review_game
from kibitz.rummikub.following import file
from kibitz.rummikub.following.game import FollowedGame
from kibitz.rummikub.game import Rummikub
from kibitz.rummikub.rules.history import Deed, Opponent
from kibitz.rummikub.rules.melds import unmatched, write_table
from kibitz.rummikub.rules.position import Position
from kibitz.rummikub.rules.presets import PRESETS
from kibitz.rummikub.rules.state import Move, State, View
from kibitz.rummikub.rules.steps import explain
from kibitz.rummikub.rules.tiles import counted, write_tiles


class _Place(Schema):
    """What the mover knows. Lists go round the table from the mover, who has seat 0."""

    rack: str
    table: tuple[str, ...]
    others: tuple[Integer, ...]  # the sizes of their racks
    opened: tuple[bool, ...]
    deeds: tuple[tuple[Integer, Integer, Integer, Integer], ...] = ()  # a seat, and then a `Deed`
    passes: Integer = 0


class RummikubCoaching(Coaching[State, Move, View]):
    levels = tuple(level.bot for level in LADDER)
    puzzle_rules = "standard"
    game: Rummikub

    def state_at(self, position: Json) -> State:
        """The tiles that the mover cannot see are dealt in order."""
        place = _Place.read(position)
        if not len(place.opened) == len(place.others) + 1 == self.game.players:
            raise KibitzError(f"{self.game.players} play under these rules, unlike in the position")
        own = Position(place.rack, place.table, self.game.rules, opened=place.opened[0])
        others = [
            Opponent(
                tiles, place.opened[seat], tuple(Deed(*d) for by, *d in place.deeds if by == seat)
            )
            for seat, tiles in enumerate(place.others, 1)
        ]
        view = view_of(own, others, place.passes)
        unseen = iter(own.unseen_tiles())
        racks = own.rack, *(tuple(islice(unseen, other.tiles)) for other in view.others)
        return State(tuple(unseen), racks, own.table, view.opened, 0, view.passes, view.history)

    def judge(self, view: View, move: Move) -> Judgement:
        if not rack_after(view.position, move):
            return Judgement(True, False, "You go out.")
        if not _has_choice(view.position):
            return Judgement(True, False, "")
        turn = judge_turn(view, move)
        is_good = not turn.mistake and turn.cost <= NOTICEABLE
        text = f"Your move wins {percent(turn.chance)} of the time"
        text += "." if is_good else f", and the best move {percent(turn.best)}."
        return Judgement(is_good, turn.mistake, text)

    def judge_answer(self, view: View, move: Move, best: Move) -> Judgement:
        if (left := rack_after(view.position, move)) and not rack_after(view.position, best):
            return Judgement(False, True, f"That leaves {write_tiles(left)} on your rack.")
        return self.judge(view, move)

    def decisions(self, played: Played, review: Json, seat: int) -> Iterator[Decision]:
        overlooked: set[str] = set()
        for view, move, turn in zip(played.views, played.moves, review["turns"], strict=True):
            if turn["seat"] != seat or not _has_choice(view.position):
                continue
            before, overlooked = overlooked, set()
            if not turn["mistake"]:
                yield Decision(turn["cost"])
                continue
            # A play that is overlooked stays on the table, often for several turns.
            overlooked = set(turn["advised"]["played"]) - set(turn["played"])
            is_repeat = 2 * len(overlooked & before) > len(overlooked)
            yield Decision(turn["cost"], self._missed(view, move, turn), is_repeat)

    def part(self, played: Played, seat: int) -> Played:
        """Each turn is judged alone and takes long, so the others' turns are left out."""
        if set(played.seats) == {seat}:
            return played
        own = [
            (view, move)
            for view, move in zip(played.views, played.moves, strict=True)
            if view.seat == seat and _has_choice(view.position)
        ]
        views, moves = [view for view, _ in own], [move for _, move in own]
        return replace(
            played,
            seats=[seat] * len(own),
            views=views,
            moves=moves,
            review=partial(review_game, views, moves),
            content=fingerprint(played.content, seat),
        )

    def puzzle(self, difficulty: int | None, seed: int) -> Puzzle:
        if self.game.rules != PRESETS.parse(self.puzzle_rules):
            raise KibitzError("Rummikub's puzzles are set under the standard rules only")
        return self.posed(puzzle(USUAL_DIFFICULTY if difficulty is None else difficulty, seed))

    def posed(self, found: RackPuzzle) -> Puzzle:
        position, (name, melds) = found.position, found.idea
        changed = counted(len(position.table) - found.solution.kept, "meld")
        first = explain(position, found.solution.table)[0][0]
        return self._puzzle(
            position=_place(view_of(position, None, 0)),
            task="Lay your whole rack.",
            hints=(
                f"{name.capitalize()}.",
                f"Look at {write_table(melds)}.",
                f"First step: {first}.",
            ),
            best=str(found.solution.move),
            why=f"The idea is to {name}. At least {changed} of the table must change.",
            kind=name,
        )

    def steps(self, view: View, move: Move) -> list[str]:
        return [] if move.table is None else list(map(str, explain(view.position, move.table)[0]))

    @classmethod
    def games_in(cls, stored: Json) -> list[Played] | None:
        if stored["format"] == rounds.FORMAT.name:
            return list(map(Played.of, rounds.Rounds.from_json(stored).games))
        if stored["format"] == file.FORMAT.name:
            followed = FollowedGame.from_json(stored)
            return [followed_round(followed, number) for number in followed.followed_rounds]
        return None

    def _missed(self, view: View, move: Move, turn: Json) -> Puzzle:
        better, position = turn["advised"], view.position
        laid, advised = turn["played"], better["played"]
        best = Move(Position("", better["table"], view.rules).table if advised else None)
        if not advised:
            hints = ["Think about what your tiles are worth later.", "Lay nothing this turn."]
        else:
            aim = f"Lay {counted(len(advised), 'tile')}." if better["rack"] else "You can go out."
            hints = [aim, f"Lay {' '.join(advised)}.", f"First step: {self.steps(view, best)[0]}."]
            if not better["rack"]:
                touched = unmatched(position.table, best.table or ())
                hints[1] = (
                    f"Look at {write_table(touched)}." if touched else "Look at your rack alone."
                )
        did = f"laid {' '.join(laid)}" if laid else "drew" if view.pool_size else "passed"
        chances = (
            f"It wins {percent(turn['best'])} of the time, and yours {percent(turn['chance'])}."
        )
        return self._puzzle(
            position=_place(view),
            task=f"You {did}. Find a better move.",
            hints=hints,
            best=str(best),
            why=f"{better['title']}. {better['reason']} {chances}",
            kind=_kind(len(laid), len(advised), turn["missed_win"]),
            played=str(Move(move.table)),
            loss=turn["cost"],
        )


def _has_choice(position: Position) -> bool:
    return best_play(position, least_change=False).rack != position.rack


def _place(view: View) -> Json:
    position = view.position
    place = _Place(
        rack=write_tiles(position.rack),
        table=tuple(map(str, position.table)),
        others=tuple(other.tiles for other in view.others),
        opened=(position.opened, *(other.opened for other in view.others)),
        deeds=tuple((n, *deed) for n, other in enumerate(view.others, 1) for deed in other.history),
        passes=view.passes,
    )
    return place.model_dump(mode="json")


def _kind(laid: int, advised: int, missed_win: bool) -> str:
    if missed_win:
        return "missed going out"
    if not laid or not advised:
        return "drew with a good play at hand" if advised else "played when drawing was better"
    if laid == advised:
        return "laid the wrong tiles"
    return "laid too few tiles" if laid < advised else "laid tiles that were worth keeping"


def followed_round(game: FollowedGame, number: int | None = None) -> Played:
    """One's own turns in a round, which is the latest to have any unless it is given."""
    own = game.own_turns(number)
    views, moves = [turn.before for turn in own], [turn.move for turn in own]
    me, *others = own[-1].players
    won = game.winners(number)
    return Played(
        game=Rummikub(views[-1].rules),
        players=["you" if me.lower() == "me" else PERSON + me, *(PERSON + name for name in others)],
        seats=[0] * len(own),
        views=views,
        moves=moves,
        winners=won or None,
        review=partial(game.review, number),
        id=fingerprint(_place(views[0])),
        content=fingerprint(
            str(views[-1].rules), list(map(_place, views)), list(map(str, moves)), won
        ),
    )


COACHING = RummikubCoaching
