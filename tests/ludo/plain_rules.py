"""The rules again, slowly and in the words of the manual. It shares no code with the engine.

Figures are a tuple of sorted tuples, one for each player.
"""

from fractions import Fraction
from functools import cache
from itertools import permutations, product

TRACK = {"two-dice": 56, "madn": 40, "back": 48, "english": 52}
GOAL = {"two-dice": 56, "madn": 40, "back": 48, "english": 56}
LAST = {"two-dice": 59, "madn": 43, "back": 51, "english": 56}


def board(rules):
    return "back" if rules.players > 4 else rules.preset


def square(rules, player, place):
    """The place as a square of the track, or None."""
    if not 0 <= place < (51 if rules.preset == "english" else TRACK[board(rules)]):
        return None
    seat = 2 * player if rules.players == 2 else player
    return (seat * TRACK[board(rules)] // (6 if rules.players > 4 else 4) + place) % TRACK[
        board(rules)
    ]


def is_safe(rules, at):
    return rules.safe_squares and at in (0, 13, 26, 39, 8, 21, 34, 47)


def has_finished(rules, row):
    return all(place >= GOAL[board(rules)] for place in row)


def is_over(rules, figures):
    done = [has_finished(rules, row) for row in figures]
    if rules.teams:
        return all(done[::2]) or all(done[1::2])
    return done.count(False) == 1 if rules.scoring == "places" else any(done)


def opponents(rules, mover):
    friends = {mover, (mover + 2) % 4} if rules.teams else {mover}
    return set(range(rules.players)) - friends


def holders(rules, figures, mover, place):
    """The other players' figures on one of the mover's places."""
    at = square(rules, mover, place)
    return [
        (player, theirs)
        for player, row in enumerate(figures)
        for theirs in row
        if player != mover and at is not None and square(rules, player, theirs) == at
    ]


def is_blocked(rules, figures, mover, place):
    there = [player for player, _ in holders(rules, figures, mover, place)]
    return any(there.count(player) > 1 for player in opponents(rules, mover))


def step(rules, figures, mover, origin, target):
    """The figures after one of them has gone to `target`, or None if it may not."""
    own, english = list(figures[mover]), rules.preset == "english"
    if rules.bounce and origin < 56 < target:
        target = 56 - (target - 56)
    way = [target] if rules.passable_blocks else range(origin + 1, target + 1)
    if target > LAST[board(rules)] or (target in own and not english):
        return None
    if rules.no_goal_jumping and any(place >= GOAL[board(rules)] and place in own for place in way):
        return None
    if english and not rules.no_blocks and any(is_blocked(rules, figures, mover, p) for p in way):
        return None
    rows = [list(row) for row in figures]
    rows[mover][own.index(origin)] = target
    for player, theirs in holders(rules, figures, mover, target):
        if player not in opponents(rules, mover):
            if not english:
                return None
        elif rules.safe_start and theirs == 0:
            return None
        elif not is_safe(rules, square(rules, mover, target)):
            rows[player][rows[player].index(theirs)] = -1
    return tuple(tuple(sorted(row)) for row in rows)


def has_captured(before, after, mover):
    return any(row != after[player] for player, row in enumerate(before) if player != mover)


def results(rules, figures, mover, roll, streak=0):
    """The set of positions that a roll can lead to."""
    if has_finished(rules, own := figures[mover]):
        return set()
    out = [place for place in own if place >= 0]

    def moved(origins, pips):
        return {step(rules, figures, mover, origin, origin + pips) for origin in origins} - {None}

    enters = set(roll) == {6} or (rules.enter_on_one and roll == (1,))
    entered = moved([-1], 1) if enters and -1 in own else set()
    if rules.preset == "english":
        void = rules.three_sixes and streak == 2 and roll == (6,)
        return set() if void else entered | moved(out, roll[0])
    if entered:
        return entered
    found = moved(out, sum(roll))
    if rules.preset == "madn":
        if -1 in own and 0 in own and moved([0], roll[0]):
            return moved([0], roll[0])
        captures = {after for after in found if has_captured(figures, after, mover)}
        return captures if rules.must_capture and captures else found
    for (one, two), (first, second) in product(permutations(out, 2), permutations(roll)):
        if half := step(rules, figures, mover, one, one + first):
            found |= {step(rules, half, mover, two, two + second)} - {None}
    return found | {
        after for die in roll for after in moved(out, die) if has_finished(rules, after[mover])
    }


def next_turn(rules, before, after, mover, roll, streak):
    """Who rolls next, or None; and the tries that have failed, or the sixes in a row."""
    if is_over(rules, after):
        return None, 0
    others = [(mover + turns) % rules.players for turns in range(1, rules.players)]
    own, passes = before[mover], (next(p for p in others if not has_finished(rules, after[p])), 0)
    if has_finished(rules, after[mover]):
        return passes
    if rules.preset == "two-dice":
        if after[mover].count(-1) < own.count(-1):
            return passes
        if set(own) == {-1} and roll != (6, 6):
            return (mover, streak + 1) if streak < 2 else passes
        return (mover, 0) if roll[0] == roll[1] else passes
    if rules.preset == "madn":
        out = [place for place in own if place >= 0]
        end = LAST[board(rules)] + 1
        if roll != (6,) and rules.three_tries and out == list(range(end - len(out), end)):
            return (mover, streak + 1) if streak < 2 else passes
        return (mover, 0) if roll == (6,) else passes
    if roll == (6,) and rules.three_sixes:
        return (mover, streak + 1) if streak < 2 else passes
    earned = has_captured(before, after, mover) or after[mover].count(56) > own.count(56)
    return (mover, 0) if roll == (6,) or (rules.bonus_rolls and earned) else passes


def all_rolls(rules):
    return list(product(range(1, 7), repeat=2 if rules.preset == "two-dice" else 1))


def risk(rules, figures, attacker, target, depth):
    player, place = target

    @cache
    def chance(figures, streak, depth):
        total = 0
        for roll in all_rolls(rules):
            chances = [0]
            for after in results(rules, figures, attacker, roll, streak) or [figures]:
                mover, then = next_turn(rules, figures, after, attacker, roll, streak)
                if place not in after[player]:
                    chances.append(1)
                elif mover == attacker and depth > 1:
                    chances.append(chance(after, then, depth - 1))
            total += max(chances)
        return Fraction(total, len(all_rolls(rules)))

    return chance(figures, 0, depth)
