"""The lines of `assist` that tell what has happened, read as changes to the followed game."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from kibitz.cli.rummikub.commands import check_bare, first_word, meld_index
from kibitz.cli.rummikub.helping import TurnHelp
from kibitz.cli.rummikub.looking import look
from kibitz.cli.rummikub.photos import photos_named
from kibitz.core.errors import IllegalMoveError, KibitzError, pick, quote, unknown
from kibitz.core.text import whole_number
from kibitz.rummikub.following import corrections, inference, turns
from kibitz.rummikub.following.entry import Entry
from kibitz.rummikub.following.snapshot import Snapshot, difference
from kibitz.rummikub.rules.melds import Table
from kibitz.rummikub.rules.notation import Notation
from kibitz.rummikub.rules.reader import read_heap, read_meld, read_row, read_table, read_tiles
from kibitz.rummikub.rules.rows import settled
from kibitz.rummikub.rules.tiles import Tile, without, write_tiles

COMMANDS = {
    "rack r1-3 k7 j": "set your whole rack",
    "draw b9": "you drew a tile",
    "me new …": "you laid tiles: `me` before new, add, change or table",
    "play [2]": "you made the move that Kibitz showed last, or move 2 of the advice",
    "pass": "you passed, with the pool empty",
    "new k3-5, kob9": "an opponent laid melds",
    "add r4 to 2": "an opponent added to meld 2",
    "change 2 5: r1-4, r5-7": "an opponent made these of melds 2 and 5",
    "drew [3]": "an opponent drew, or took the penalty; any who are skipped drew",
    "P2 new …": "a name before any of those four, or before `table`, says who",
    "also add …": "the same turn goes on, whoever's it is",
    "table r1-3, kob9": "the whole table, after a turn or to put it right",
    "table a.jpg b.jpg": "the table from a photo, or from several; and likewise `rack`",
    "photo both.jpg": "your turn has come, and one photo shows your rack and the table",
    "advise [r4 j]": "what you should play; with tiles, how laying those compares",
    "hint": "can you play, and should you? Again for more, and again for the steps",
    "solve": "the most you can play",
    "wanted": "the tiles that would let you play",
    "jokers": "look for hidden jokers",
    "fix b8 to b9": "put right a tile, on your rack or else on the table; that is no move",
    "fix add …": "put right the table: `fix` before new, add, change or table",
    "forgot b9": "your rack also holds this tile; that is no draw",
    "turn P2": "put right whose turn it is",
    "P2 has 9": "put right an opponent's number of tiles",
    "opened yes": "put right whether you have opened (or: no); after a name, they",
    "players Me, Ada, Bo": "change who plays; counts and scores are kept",
    "rules cards": "change the preset, or a house rule as in `rules jokers=4`",
    "score P2 12, P3 r1 j": "end the round: points or tiles left, but for who went out",
    "clear": "begin the round again",
    "pad": "the score pad",
    "review": "go through your turns of the round",
    "show": "the rack and the table",
    "undo": "take back the last change",
    "quit": "stop; everything is saved",
}
NEW = ("new", "laid", "lays", "played", "plays")
EDITS = (*NEW, "add", "change", "table")
DRAWS = ("drew", "draws", "passed", "passes")
AFTER_A_NAME = (*EDITS, *DRAWS, "draw", "pass", "play", "has", "opened")
ANSWERS = {"yes": True, "y": True, "no": False, "n": False}


def addressed(now: Snapshot, line: str) -> bool:
    """Whether a line starts with a player, who may be called Drew or Pat, and not a command."""
    seat, rest = _player(now, line)
    return seat is not None and first_word(rest)[0] in AFTER_A_NAME


@dataclass(frozen=True)
class Teller:
    notation: Notation
    help: TurnHelp  # it knows the moves that were shown
    misfits: list[str] = field(default_factory=list)  # where a photo and the game disagree

    def tell(self, now: Snapshot, line: str) -> Snapshot:
        """Take in what a line says. Tiles left half entered in the Solver are dropped."""
        now, (word, rest) = now.without_entry(), first_word(line)
        seat, said = _player(now, line)
        commands = [c.split()[0] for c in COMMANDS if not c.startswith(("P2", "me"))]
        if seat is not None and (addressed(now, line) or word not in (*commands, *DRAWS)):
            return self._opponents(now, seat, said) if seat else self._own(now, said)
        match word:
            case "rack":
                return corrections.set_rack(now, self._rack(now, _given(word, rest)))
            case "table":
                return self._whole_table(now, line)
            case "photo":
                if not (entry := self._seen(now, rest, "both")):
                    raise KibitzError("name a picture of your rack and the table: photo both.jpg")
                return self._turn_has_come(replace(now, entry=entry))
            case "also":
                return turns.go_on(*self._laid(now, rest, "also"))
            case "fix" if first_word(rest)[0] in EDITS:
                return corrections.set_table(*self._edited(now, rest))
            case "fix":
                return self._fix(now, rest)
            case "forgot":
                forgotten = self._tiles(now, _given(word, rest))
                return corrections.set_rack(now, now.position.rack + forgotten)
            case "turn":
                seat, extra = _player(now, rest)
                if seat is None or extra:
                    raise unknown("player", rest, now.players)
                return corrections.set_mover(now, seat)
            case "players":
                return corrections.set_players(now, read_names(_given(word, rest)))
            case "rules":
                return corrections.set_rules(now, _given(word, rest))
            case "clear":
                return corrections.clear(now)
            case "draw" | "pass" | "play" | "opened":
                return self._own(now, line)
            case _ if word in EDITS + DRAWS:
                return self._opponents(now, None, line)
        mistake = str(unknown("command", word, (*commands, *now.players)))
        raise KibitzError(mistake if mistake.endswith("?") else f"{mistake}; `help` lists them")

    def points_left(self, now: Snapshot, text: str) -> dict[str, int]:
        """What `score` says: players, and the points or tiles that each has left."""
        left: dict[str, int] = {}
        for part in filter(str.strip, text.split(",")):
            seat, held = _player(now, part)
            if seat is None or not held:
                raise KibitzError(
                    f"a score is a player ({', '.join(now.players)}), then points or tiles, "
                    f"not {quote(part.strip())}"
                )
            if (player := now.players[seat]) in left:
                raise KibitzError(f"a player is scored twice in {quote(text)}")
            is_number = re.fullmatch("[0-9]{1,9}", held)
            left[player] = int(held) if is_number else now.rules.points(self._tiles(now, held))
        return left

    def _own(self, now: Snapshot, line: str) -> Snapshot:
        word, rest = first_word(line)
        match word:
            case "draw" | "drew" | "draws":
                if rest.isdigit():
                    raise KibitzError("say which tiles you drew, as in: draw b9 k2 r4")
                drawn = self._tiles(now, _given("draw", rest))
                return (turns.draw if now.position.rack else corrections.set_rack)(now, drawn)
            case "pass" | "passed" | "passes":
                if pool := turns.own_view(now).pool_size:
                    raise KibitzError(
                        f"by what was typed the pool still holds {pool}: say what you `draw`, "
                        f"or put a rack right as in `{now.players[1]} has 9`"
                    )
                return turns.draw(now, ())
            case "play":
                if (solution := self.help.chosen(rest)).draws:
                    raise KibitzError("that leaves nothing to play; say what you `draw`")
                return turns.play(now, solution.table)
            case "opened":
                return corrections.set_opened(now, _yes(rest))
        return turns.play(*self._laid(now, line, "me"))

    def _opponents(self, now: Snapshot, seat: int | None, line: str) -> Snapshot:
        word, rest = first_word(line)
        if word in EDITS:
            return turns.opponent_played(*self._laid(now, line, "a name"), seat)
        if word in ("drew", "draws", "draw"):
            if number := re.fullmatch(r"([0-9]{1,9})?(?: tiles?)?", rest):
                return turns.opponent_drew(now, seat, int(number[1] or 1))
            raise KibitzError(f"`{word}` is for an opponent; your own is `draw {rest}`")
        if word in ("passed", "passes", "pass"):
            check_bare(word, rest)
            return turns.opponent_drew(now, seat)
        if seat and word == "has":
            size = whole_number(re.sub("tiles?$", "", rest), "a rack's size")
            return corrections.set_opponent(now, seat, tiles=size)
        if seat and word == "opened":
            return corrections.set_opponent(now, seat, opened=_yes(rest))
        raise KibitzError("after a name comes new, add, change, table, drew, has or opened")

    def _whole_table(self, now: Snapshot, line: str) -> Snapshot:
        """An opponent's turn if it may be one, and else a correction."""
        now, table = self._edited(now, line)
        laid, taken = now.table_change(table)
        if (now.mover or now.laid_last) and laid and (now.rules.take_back or not taken):
            return turns.opponent_played(now, table)
        return corrections.set_table(now, table)

    def _turn_has_come(self, now: Snapshot) -> Snapshot:
        """A tile that has come since one's last turn was drawn, even if the table is the same."""
        gained, lost = difference(now.position.rack, now.entry.rack)
        if now.mover == 0 and len(gained) == 1 and not lost:
            now = turns.draw(now, gained)
        return inference.catch_up(now)

    def _fix(self, now: Snapshot, text: str) -> Snapshot:
        if not (found := re.fullmatch(r"(.+) (?:to|is|was) (.+)", text, re.IGNORECASE)):
            raise KibitzError("say which tile is really which, as in: fix b8 to b9")
        wrong, right = self._tiles(now, found[1]), self._tiles(now, found[2])
        rack, table = now.position.rack, now.position.table
        if not without(wrong, rack):
            return corrections.set_rack(now, without(rack, wrong) + right)
        holders = [index for index, meld in enumerate(table) if not without(wrong, meld.tiles)]
        if not holders:
            raise KibitzError(f"neither your rack nor one meld holds {write_tiles(wrong)}")
        if len(holders) > 1:
            raise KibitzError(
                f"several melds hold {write_tiles(wrong)}: say which, as in "
                f"`fix change {holders[0] + 1}: …`"
            )
        made = write_tiles(without(table[holders[0]].tiles, wrong) + right)
        return corrections.set_table(now, _replaced(table, holders, read_table([made], now.rules)))

    def _laid(self, now: Snapshot, line: str, after: str) -> tuple[Snapshot, Table]:
        """The table after a turn, from which no tile may have vanished."""
        if first_word(line)[0] not in EDITS:
            raise KibitzError(
                f"after `{after}` comes new, add, change or table, as in: {after} new r10-12"
            )
        now, table = self._edited(now, line)
        if (taken := now.table_change(table).lost) and not now.rules.take_back:
            raise IllegalMoveError(
                f"{write_tiles(taken)} would have left the table; `fix` puts a mistake right"
            )
        return now, table

    def _edited(self, now: Snapshot, line: str) -> tuple[Snapshot, Table]:
        """The table as a line leaves it. The snapshot gains a remark on how it was read."""
        (word, text), table, wrap = first_word(line), now.position.table, now.rules.wrap
        _given("new" if word in NEW else word, text)
        if word == "add":
            if not (found := re.fullmatch(r"(.*) (?:to|on) (\S+)", text, re.IGNORECASE)):
                raise KibitzError("say which meld, as in: add r4 to 2")
            index = meld_index(found[2], len(table))
            row = table[index].tokens + read_row(self.notation.read(found[1]), wrap)
            meld = settled(row, wrap) or read_meld(row, wrap)  # which says why it is none
            return now, _replaced(table, [index], (meld,))
        gone: Collection[int] = range(len(table)) if word == "table" else ()
        if word == "change":
            numbers, colon, text = text.partition(":")
            if not colon:
                raise KibitzError("say which melds become what, as in: change 2 5: r1-4, r5-7")
            gone = {meld_index(number, len(table)) for number in numbers.replace(",", " ").split()}
        if word == "table" and (entry := self._seen(now, text, "table")):
            return now, entry.melds(wrap)
        text = self.notation.read(text)
        heap = read_heap(text, now.rules)
        table = _replaced(table, gone, read_table(text, now.rules))
        return now.remarking(heap.note) if heap else now, table

    def _rack(self, now: Snapshot, text: str) -> tuple[Tile, ...]:
        entry = self._seen(now, text, "rack")
        return entry.rack if entry else self._tiles(now, text)

    def _seen(self, now: Snapshot, text: str, subject: str) -> Entry | None:
        """The tiles in the photos that the text names, if it names any."""
        if not (photos := photos_named(text)):
            return None
        entry, misfits = look(now, photos, subject, self.notation)
        self.misfits.extend(misfits)
        return entry

    def _tiles(self, now: Snapshot, text: str) -> tuple[Tile, ...]:
        return read_tiles(self.notation.read(text), now.rules)


def read_names(text: str) -> list[str]:
    return [name for name in text.split(",") if name.strip()]


def _replaced(table: Table, gone: Collection[int], melds: Table) -> Table:
    """New melds take the places of the old, so that the others keep their numbers."""
    new = iter(melds)
    places = [next(new, None) if index in gone else meld for index, meld in enumerate(table)]
    return (*filter(None, places), *new)


def _player(now: Snapshot, text: str) -> tuple[int | None, str]:
    """The seat whose name starts the text, and what follows it."""
    seats = {"me": 0, "i": 0} | {name.lower(): seat for seat, name in enumerate(now.players)}
    for name in sorted(seats, key=len, reverse=True):
        if found := re.fullmatch(
            rf"{re.escape(name)}(?:[\s:=]+(.*))?", text.strip(), re.IGNORECASE
        ):
            return seats[name], found[1] or ""
    return None, text


def _given(word: str, rest: str) -> str:
    if not rest:
        example = next(command for command in COMMANDS if command.startswith(word))
        what = word if word in ("players", "rules") else "tiles"
        raise KibitzError(f"say which {what}, as in: {example}")
    return rest


def _yes(text: str) -> bool:
    return ANSWERS[pick("answer", text or "yes", ANSWERS)]
