import pytest

from kibitz import KibitzError
from kibitz.shed import Shed, State, puzzle, solve
from kibitz.shed.bots.baseline import best_moves, rank_values
from kibitz.shed.coaching import COACHING


@pytest.mark.parametrize("difficulty", [1, 2, 3, 4, 5])
def test_a_puzzle_has_one_good_move_that_takes_so_many_tricks_to_find(difficulty):
    found = puzzle("7", difficulty, seed=3)
    (best, value), *others = solve("7").moves(found.position)
    assert best == found.solution
    assert len(others) >= 2
    assert all(other.result != value.result for _, other in others)
    card_values = rank_values(found.position.deck)
    seen = [best_moves(found.position, tricks, card_values) == [best] for tricks in range(1, 5)]
    assert [*seen, True].index(True) + 1 == difficulty


def test_a_deck_without_such_puzzles_says_so():
    with pytest.raises(KibitzError, match="no puzzle"):
        puzzle("2")


def test_each_wrong_move_has_the_reply_that_beats_it():
    found, table = puzzle("7", 2, seed=1), solve("7")
    assert set(found.refutations) == set(found.position.moves()) - {found.solution}
    for move, reply in found.refutations.items():
        after = found.position.play(move)
        assert dict(table.moves(after))[reply] == table.probe(after)
        judged = COACHING(Shed("7")).judge(State.first(found.position), move)
        assert " Your opponent " in judged.text
