"""The network's features, one figure at a time: lists of an index and an amount."""

from kibitz.ludo.learned import features as f
from kibitz.ludo.rules import engine
from kibitz.ludo.rules.board import ABSENT, are_opponents, blocks, is_capturable, seen_by
from kibitz.ludo.rules.position import board_of


def progress(rules, place):
    return 0 if place == -1 else (min(place, rules.last) + 6) / 64


def hit_chance(rules, row, place):
    """Roughly the chance that the player with this row lands on one of their places."""
    held, waiting = {each for each in row if 0 <= each < rules.walk}, row[0] == -1
    if rules.dice == 2:
        ways = (place == 0 and waiting) * (3 if engine.has_tries(rules.variant, row) else 1)
        for distance in (place - each for each in held if 0 < place - each <= 12):
            ways += 6 - abs(distance - 7) + 10 * (distance <= 6 and len(held) > 1)
        return min(ways, 32) / 36
    if rules.must_clear_start and waiting and 0 in held:
        held = {0}
    reach = 5 if rules.must_enter and waiting and 0 not in held else 12
    distances = [place - each for each in held if 0 < place - each <= reach]
    distances += [place + 6] * (waiting and place <= 6)
    distances += [1] * (waiting and place == 0 and rules.enter_on_one)
    return sum(6 if distance <= 6 else 1 for distance in distances) / 36


def of_player(position, player, mover, epsilons):
    """For a mover without a streak."""
    rules, row = position.rules, board_of(position)[player]
    wait, finished = min((player - mover) % rules.players, 3), min(len(position.finished), 2)
    settled = sum(1 << place - rules.goal for place in row if rules.goal <= place <= rules.last)
    indices = [
        *(f.PLACE + min(place + 1, 63) for place in row),
        f.CIRCUMSTANCES + wait + 4 * (row.count(-1) + 5 * (0 in row)),
        f.SETTLED + settled,
        *[f.COUNT_FIGURES] * (rules.scoring == "figures"),
        *[f.FEWER_FIGURES + 3 - rules.figures_each] * (rules.figures_each < 4),
        *[f.FINISHED_PLAYERS + finished - 1] * (finished > 0),
        *(f.HOUSE_RULE + bit for bit in range(8) if rules.variant.house_rules >> bit & 1),
    ]
    return [(index, 1) for index in indices] + [
        (f.PROGRESS, sum(progress(rules, place) for place in row) / 2),
        (f.HINDMOST, progress(rules, row[0])),
        (f.EPSILON, epsilons[player]),
        (f.RIVALS_EPSILON, (sum(epsilons) - epsilons[player]) / (rules.players - 1)),
        (f.TRIES, engine.has_tries(rules.variant, row)),
    ]


def of_figures(position, player, mover, epsilons):
    """A list for each of the player's figures on the track."""
    rules, variant, board = position.rules, position.rules.variant, board_of(position)
    for figure, place in enumerate(row := board[player]):
        if not 0 <= place < rules.walk:
            continue
        indices, risks, careless = [f.SQUARE + place], [0, 0], 0
        if figure < 3:
            indices.append(f.OWN_AHEAD + min(row[figure + 1] - place, f.NEAR))
        if figure and row[figure - 1] != -1:
            indices.append(f.OWN_BEHIND + min(place - row[figure - 1], f.NEAR))
        capturable = is_capturable(variant, row, place)
        for other in range(rules.players):
            if not are_opponents(variant, player, other):
                continue
            held = {each for each in board[other] if 0 <= each < rules.walk}
            for each in held:
                if 0 <= (gap := seen_by(variant, player, other, each) - place) <= f.NEAR:
                    is_block = blocks(variant, board[other]) >> each & 1
                    indices.append((f.BLOCK if is_block else f.TARGET) + gap)
            if (theirs := seen_by(variant, other, player, place)) != ABSENT:
                late = (other - mover) % rules.players > (player - mover) % rules.players
                on_scale = f.SCALE * late + theirs
                indices += [f.ATTACKER + on_scale - each for each in held if each < theirs]
                indices += [f.YARD_BEHIND + on_scale] * (board[other][0] == -1)
                risk = 3 * hit_chance(rules, board[other], theirs) * capturable
                risks[late] += risk
                careless += risk * epsilons[other]
        yield [(index, 1) for index in indices] + [
            (f.DISTANCE, 2 * progress(rules, place)),
            (f.SHELTERED, not capturable),
            (f.RISK_NOW, risks[0]),
            (f.RISK_LATER, risks[1]),
            (f.STAKE, (2 * risks[0] + risks[1]) * progress(rules, place)),
            (f.CARELESS_RISK, careless),
        ]
