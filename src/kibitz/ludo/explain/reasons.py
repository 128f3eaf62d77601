"""What a move does, in words."""

from kibitz.ludo.exact.risk import risks
from kibitz.ludo.rules.board import YARD, blocks, is_capturable, is_exposed
from kibitz.ludo.rules.notation import Move, Step
from kibitz.ludo.rules.position import Position, board_of

DEPTH = 3  # a fourth roll would not change a whole percentage
NOTABLE = 0.05  # smaller risks go unsaid
ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth"


def exposure(position: Position, player: int) -> dict[int, float]:
    """The risk from all opponents to each place that a player holds."""
    targets = [(player, place) for place in position.figures[player]]
    return {figure.place: figure.risk for figure in risks(position, None, DEPTH, targets).figures}


def reason(
    before: Position, mover: int, move: Move, was: dict[int, float], now: dict[int, float]
) -> str:
    """The good of a move, then the bad. `was` and `now` are its `exposure` before and after."""
    after = before.after(mover, move)
    if mover in after.finished:
        return finishing(after, mover)
    good = [
        f"captures {before.colour(player)}'s {place}"
        for player, place in dict.fromkeys(before.captures(mover, move))
    ]
    for step in move.steps:
        good += _gains(after, mover, step, was[step.origin], now[step.target], _bounces(move))
    if before.rules.teams:
        good += _for_partner(before, after, mover ^ 2)
    if victim := _new_victim(before, after, mover):
        good.append(victim)

    moved = {step.target for step in move.steps}
    bad = [
        _warning(place, chance, moved)
        for place, chance in sorted(now.items(), key=lambda item: (item[0] not in moved, -item[1]))
        if chance >= NOTABLE
    ]
    for step in move.steps:
        if _is_block(before, mover, step.origin) and not _is_block(after, mover, step.origin):
            bad.insert(0, f"breaks the block on {step.origin}")
    praise = _listed(good or ["advances"])
    return f"{praise}, but {_listed(bad[:2])}" if bad else praise


def finishing(after: Position, mover: int) -> str:
    """What it means that the mover has brought their last figure to the goal."""
    if after.rules.teams:
        waits = f"finishes, and leaves the rest to {after.colour(mover ^ 2)}"
        return "wins the game for the team" if after.over else waits
    if after.rules.scoring == "places":
        return f"finishes {ORDINALS[after.finished.index(mover)]}"
    return "wins the game"


def _gains(
    after: Position, mover: int, step: Step, was: float, now: float, bounces: bool
) -> list[str]:
    rules, gains = after.rules, []
    if step.origin == YARD:
        gains.append("enters a figure")
    if was >= NOTABLE and now <= was / 2:
        gains.append(f"escapes a risk of {was:.0%} on {step.origin}")
    if bounces:
        gains.append("bounces back from home")
    elif step.origin < rules.goal <= step.target:
        gains.append("brings a figure to the goal")
    elif step.origin < rules.walk <= step.target:
        gains.append("reaches the home column")
    elif step.origin >= rules.walk:
        gains.append(f"moves up in the {'goal' if step.origin >= rules.goal else 'home column'}")
    elif _is_block(after, mover, step.target):
        gains.append(f"makes a block on {step.target}")
    elif not is_exposed(rules.variant, step.target):
        gains.append("lands on a safe square")
    elif not is_capturable(rules.variant, board_of(after)[mover], step.target):
        gains.append("is safe there")
    return gains


def _bounces(move: Move) -> bool:
    (origin, target), *_ = move.steps
    return len(move.roll) == 1 and origin != YARD and target != origin + move.roll[0]


def _for_partner(before: Position, after: Position, partner: int) -> list[str]:
    was, now = exposure(before, partner), exposure(after, partner)
    return [
        f"lifts a risk of {risk:.0%} from {after.colour(partner)}'s {place}"
        for place, risk in was.items()
        if risk >= NOTABLE and now[place] <= risk / 2
    ]


def _new_victim(before: Position, after: Position, mover: int) -> str | None:
    """The opposing figure whose risk from the mover has grown most, if it has grown notably."""
    was = {(each.player, each.place): each.risk for each in risks(before, mover, 1).figures}
    figure = max(
        risks(after, mover, 1).figures, key=lambda f: f.risk - was.get((f.player, f.place), 0)
    )
    if figure.risk - was.get((figure.player, figure.place), 0) < 2 * NOTABLE:
        return None
    return f"threatens {after.colour(figure.player)}'s {figure.place}"


def _warning(place: int, chance: float, moved: set[int]) -> str:
    how_often = f"hit {chance:.0%} of the time"
    if place not in moved:
        return f"leaves {place} to be {how_often}"
    return f"is then {how_often}" if len(moved) == 1 else f"is then {how_often} on {place}"


def _is_block(position: Position, player: int, place: int) -> bool:
    return place != YARD and bool(
        blocks(position.rules.variant, board_of(position)[player]) >> place & 1
    )


def _listed(phrases: list[str]) -> str:
    *others, last = dict.fromkeys(phrases)
    return f"{', '.join(others)} and {last}" if others else last
