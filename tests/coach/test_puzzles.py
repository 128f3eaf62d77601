from itertools import combinations

import pytest

from kibitz import KibitzError, coach, rummikub
from kibitz.coach.puzzles import match_at
from kibitz.ludo import advise
from kibitz.ludo.bots.players import Simple
from kibitz.rummikub.coaching.ideas import idea_of
from kibitz.rummikub.exact.play import can_go_out


def fewest_changed(position):
    """The slow way: the smallest set of melds that can be laid again with the rack."""
    for count in range(len(position.table) + 1):
        for melds in combinations(position.table, count):
            if can_go_out(rummikub.Position(position.rack, melds, opened=True)):
                return count
    return None


@pytest.mark.parametrize("difficulty", range(1, 6))
def test_a_rack_can_be_laid_whole_and_takes_as_many_melds_as_its_difficulty(kibitz, difficulty):
    for seed in range(2):
        asked = "rummikub", "puzzle", "--difficulty", difficulty, "--seed", seed, "--json"
        found = kibitz(*asked).json
        position = rummikub.Position(found["rack"], found["table"])
        table = rummikub.Position("", found["solution"]["table"]).table
        assert rummikub.why_illegal(position, table) is None
        assert (position.rack_after(table), found["solution"]["rack"]) == ((), [])
        assert min(fewest_changed(position), 5) == found["difficulty"] == difficulty
    assert kibitz(*asked).json == found


@pytest.mark.parametrize(
    ("old", "new", "idea"),
    [
        ("r3-7", "r3-5, r5-7", "split a run"),
        ("kbor4", "kbo4, r4-6", "take a group's fourth tile"),
        ("r3 j r5", "r3-5, k9 b9 j", "free a joker"),
        ("r3-5, k3-5", "kbr3, kbr4, kor5", "turn runs into groups"),
        ("r3-5", "r3-6", None),
    ],
)
def test_ideas(old, new, idea):
    found = idea_of(*(rummikub.Position("", table).table for table in (old, new)))
    assert (found and found.name) == idea


def test_only_the_whole_rack_solves_a_rummikub_puzzle():
    puzzle = coach.puzzle("rummikub", 2, seed=3)
    assert coach.attempt(puzzle, puzzle.best).is_good
    assert coach.attempt(puzzle, "draw")[:2] == (False, True)
    assert puzzle.kind in puzzle.hints[0].lower()


@pytest.mark.parametrize("seed", range(3))
def test_the_natural_move_of_a_ludo_puzzle_is_clearly_wrong(seed):
    puzzle = coach.puzzle("ludo", seed=seed)
    state = match_at(puzzle).state
    natural = Simple().choose(state, None)
    chances = {c.move: c.chance for c in advise(state.position, state.roll, state.mover).moves}
    assert max(chances.values()) - chances[natural] >= 0.03
    assert coach.attempt(puzzle, str(natural)).is_mistake
    assert coach.attempt(puzzle, puzzle.best).is_good
    assert natural.action in puzzle.why


def test_a_shed_puzzle_has_one_answer_and_meets_the_others_with_a_reply():
    puzzle = coach.puzzle("shed", 2, seed=1)
    position = match_at(puzzle).state.position
    verdicts = {n: coach.attempt(puzzle, n) for n in map(position.deck.name, position.moves())}
    assert [name for name in verdicts if verdicts[name].is_good] == [puzzle.best]
    assert all("Your opponent" in each.text for each in verdicts.values() if not each.is_good)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        (("rummikub", 6), "from 1 to 5"),
        (("rummikub", 1, 0, "cards"), "standard rules"),
        (("ludo", 2), "no difficulty"),
        (("chess",), "unknown game"),
    ],
)
def test_bad_requests(asked, message):
    with pytest.raises(KibitzError, match=message):
        coach.puzzle(*asked)
