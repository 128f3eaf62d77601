"""The changes to a followed game that are no turn: tiles put right, players, rules and scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from kibitz.core.errors import KibitzError, check_range, pick, quote
from kibitz.core.options import read_options, split_spec
from kibitz.rummikub.following.entry import Entry
from kibitz.rummikub.following.snapshot import Difference, LoggedTurn, Snapshot, difference
from kibitz.rummikub.following.turns import check_opponent
from kibitz.rummikub.rules.legality import why_illegal
from kibitz.rummikub.rules.melds import Table, tiles_on
from kibitz.rummikub.rules.position import Position, unchecked, with_rack
from kibitz.rummikub.rules.presets import LABELS, PRESETS, Rules, rules_in_words, surplus
from kibitz.rummikub.rules.scorepad import MOST_ROUNDS, Winner
from kibitz.rummikub.rules.tiles import Tile, counted, without, write_tiles

LONGEST_NAME = 60
MOST_PLAYERS_OF_TWO_COPIES = 4


class UnclearScoreError(KibitzError):
    """The player whose rack is kept may have gone out, or may be left with it."""


def set_rack(now: Snapshot, rack: Sequence[Tile]) -> Snapshot:
    change, after = difference(now.position.rack, rack), now.with_rack(rack)
    if rack and not now.position.rack:
        return after.saying(f"Your rack holds {counted(len(rack), 'tile')}.")
    if len(change.gained) == len(change.lost) == 1:
        after = replace(after, log=(*now.log, *_relogged(now, *change.lost, *change.gained)))
    return _corrected(after, "Your rack", change) if any(change) else after


def set_table(now: Snapshot, table: Table) -> Snapshot:
    after, change = now.with_table(table), now.table_change(table)
    if table and not now.turns and not now.position.table and now == now.as_dealt():
        return after.as_dealt().remarking(
            "You join a game under way, so the others' counts are a guess. "
            "Put them right, and say whether you have opened."
        )
    return after if table == now.position.table else _corrected(after, "The table", change)


def set_opened(now: Snapshot, opened: bool) -> Snapshot:
    if opened == now.position.opened:
        return now
    return now.with_opened(opened).saying("You have opened." if opened else "You have not opened.")


def set_opponent(
    now: Snapshot, seat: int, tiles: int | None = None, opened: bool | None = None
) -> Snapshot:
    check_opponent(now, seat)
    name, unseen = now.names[seat], len(now.position.unseen_tiles())
    if tiles is not None:
        check_range(f"the tiles of {name}", tiles, 0, unseen)
    if (after := now.with_opponent(seat, tiles, opened)) == now:
        return now
    if (held := sum(after.sizes)) > unseen:
        after = after.remarking(f"The others cannot hold {held} tiles: only {unseen} are unseen.")
    state = "has opened" if after.opened[seat - 1] else "has not opened"
    return after.saying(f"{name} holds {counted(after.sizes[seat - 1], 'tile')}, and {state}.")


def set_mover(now: Snapshot, seat: int) -> Snapshot:
    check_range("the seat", seat, 0, now.rules.players - 1)
    if seat == now.mover:
        return now
    whose = f"{now.names[seat]} is to play." if seat else "It is your turn."
    return replace(now, mover=seat, laid_last=None, drawing=False).saying(whose)


def set_players(now: Snapshot, players: Sequence[str]) -> Snapshot:
    """Seat these players, oneself first. Each keeps their count and their scores."""
    players = check_names(players)
    if players == now.players:
        return now
    seated = range(now.rules.players)
    columns = _columns(now.names, now.rules.players, players)
    scored = (c for c in range(len(now.names)) if any(r[c] is not None for r in now.rounds))
    left = [column for column in scored if column not in columns]
    # The turn of a player who has left passes to the next who is still there.
    order = [] if now.mover is None else [*seated[now.mover :], 0]
    view = now.view
    after = replace(
        _with_rules(now, now.rules.preset, _house_rules(now), len(players)),
        names=(*players, *(now.names[column] for column in left)),
        sizes=tuple(view.rack_sizes[c] if c in seated else now.rules.deal for c in columns[1:]),
        opened=tuple(c in seated and view.opened[c] for c in columns[1:]),
        mover=next((columns.index(seat) for seat in order if seat in columns), None),
        laid_last=None,
        rounds=tuple(tuple((*r, None)[c] for c in (*columns, *left)) for r in now.rounds),
    )
    return after.saying(f"The players are {', '.join(players)}.")


def set_rules(now: Snapshot, spec: str) -> Snapshot:
    """A preset, house rules, or both. House rules that the spec does not name are kept."""
    name, settings = split_spec(spec)
    if name.lower() in LABELS:  # a switch by itself, as in `wrap`
        name, settings = "", [name, *settings]
    preset = PRESETS[pick("preset", name or now.rules.preset, PRESETS)]
    given = read_options(Rules, settings, preset.options(), preset.preset)
    if (players := given.pop("players", now.rules.players)) != now.rules.players:
        raise KibitzError(f"the rules are for {players} players, but {now.rules.players} play")
    usual = [key for key, value in given.items() if value == getattr(preset, key)]
    house = {key: value for key, value in (_house_rules(now) | given).items() if key not in usual}
    if (after := _with_rules(now, preset.preset, house, players)) == now:
        return now
    if not now.turns and now == now.as_dealt():
        after = after.as_dealt()
    return after.saying(f"The rules are: {'; '.join(rules_in_words(after.rules))}.")


def set_winner(now: Snapshot, winner: Winner) -> Snapshot:
    way = "the highest total" if winner == "total" else "the most rounds won"
    after = replace(now, winner=winner)
    return now if after == now else after.saying(f"The match goes to {way}.")


def end_round(now: Snapshot, points: Mapping[str, int]) -> Snapshot:
    """Score the points left on each rack, and clear the tiles for the next round.

    Whoever went out is left out, or has 0. One's own rack need not be given if another did.
    """
    players, rack = now.players, now.position.rack
    check_range("the number of rounds", now.round, 1, MOST_ROUNDS)
    given = {players.index(pick("player", player, players)): n for player, n in points.items()}
    left = {0: now.rules.points(rack)} | given
    racks = tuple(left.get(seat, 0) for seat in range(len(players)))
    for points_left in racks:
        check_range("the points on a rack", points_left, 0, now.rules.points(now.rules.tiles))
    if racks.count(0) > 1:
        out = " and ".join(player for player, n in zip(players, racks, strict=True) if not n)
        raise KibitzError(f"only one player can go out, but {out} have no points left")
    if all(racks) and 0 not in given:
        raise UnclearScoreError(
            f"did you go out, or is {write_tiles(rack)} ({left[0]} points) left on your rack?"
        )
    absent = (None,) * (len(now.names) - len(players))
    after = replace(_cleared(now), rounds=(*now.rounds, racks + absent))
    return after.saying(f"Round {now.round} was scored.")


def score(now: Snapshot, points: Sequence[int]) -> Snapshot:
    """Like `end_round`, with the points of every seat."""
    if len(points) != now.rules.players:
        raise KibitzError(f"{now.rules.players} play, but {len(points)} racks were scored")
    return end_round(now, dict(zip(now.players, points, strict=True)))


def clear(now: Snapshot, pad: bool = False) -> Snapshot:
    """Begin the round again, or with `pad` the whole match."""
    if pad:
        after = replace(_cleared(now), names=now.players, rounds=())
        return after.saying("The tiles and the score pad were cleared.")
    return _cleared(now).saying("The tiles were cleared.")


def new_game(players: Sequence[str], rules: str = "") -> Snapshot:
    """With no players named, they are as many as the rules say."""
    others = (f"P{seat + 1}" for seat in range(1, 0 if players else PRESETS.parse(rules).players))
    names = check_names(players or ["Me", *others])
    blank = Snapshot(Position((), opened=False), names, (), ())
    now = _with_rules(blank, blank.rules.preset, {}, len(names))
    return replace(set_rules(now, rules).as_dealt(), news=(), remarks=())


def check_names(players: Sequence[str]) -> tuple[str, ...]:
    names = tuple(" ".join(player.split()) for player in players)
    for name in names:
        if not 0 < len(name) <= LONGEST_NAME:
            raise KibitzError(f"a name has 1 to {LONGEST_NAME} characters, unlike {quote(name)}")
    if len({name.casefold() for name in names}) < len(names):
        raise KibitzError(f"two players have the same name: {quote(', '.join(names))}")
    return names


def _corrected(after: Snapshot, what: str, change: Difference) -> Snapshot:
    gained, lost = map(write_tiles, change)
    how = f"{lost} is now {gained}" if gained and lost else f"{gained} was added"
    how = how if gained else f"{lost} was removed" if lost else "the same tiles in other melds"
    # One's own last turn cannot go on from a position that has been changed since.
    return replace(after, laid_last=after.laid_last or None).saying(f"{what} was put right: {how}.")


def _relogged(now: Snapshot, wrong: Tile, right: Tile) -> list[LoggedTurn]:
    """The turns since a wrong tile came to the rack, with the right one, for the review."""
    turns, copies = [], now.position.rack.count(wrong)
    for turn in reversed(now.turns_taken()):
        old, table = turn.before.position, turn.move.table
        if turn.round != now.round or old.rack.count(wrong) < copies:
            break
        new = with_rack(old, tuple(sorted((*without(old.rack, [wrong]), right))))
        illegal = not turn.seat and table is not None and why_illegal(new, table)
        if illegal or surplus((*new.rack, *tiles_on(new.table)), new.rules):
            break
        turns.append(turn._replace(before=replace(turn.before, position=new)))
    return turns[::-1]


def _cleared(now: Snapshot) -> Snapshot:
    blank = replace(now, position=Position((), (), now.rules, opened=False), entry=Entry())
    return replace(blank.as_dealt(), mover=None, laid_last=None, turns=0, passes=0, drawing=False)


def _columns(names: Sequence[str], seated: int, players: Sequence[str]) -> list[int]:
    """Where in `names` each player was. One who is new is at `len(names)`.

    A name that is not known renames the first player at the table who is no longer named.
    """
    known = {name.casefold(): column for column, name in enumerate(names) if column}
    found = [known.get(player.casefold()) for player in players[1:]]
    renamed = (column for column in range(1, seated) if column not in found)
    return [0, *(column or next(renamed, len(names)) for column in found)]


def _house_rules(now: Snapshot) -> dict[str, int]:
    return {key: getattr(now.rules, key) for key in now.house_rules}


def _with_rules(now: Snapshot, preset: str, house: Mapping[str, int], players: int) -> Snapshot:
    values = {key: house.get(key, getattr(PRESETS[preset], key)) for key in LABELS}
    if players > MOST_PLAYERS_OF_TWO_COPIES and values["copies"] == PRESETS["standard"].copies:
        values["copies"] += 1
        now = now.remarking(f"{players} players need a set with 3 copies of each tile.")
    rules = Rules(preset, players, **values)  # type: ignore[arg-type]
    try:
        Position(now.position.rack, now.position.table, rules)
    except KibitzError as error:
        raise KibitzError(f"the tiles in play do not fit those rules: {error}") from None
    position = unchecked(now.position.rack, now.position.table, rules, now.position.opened)
    return replace(now, position=position, house_rules=tuple(house))
