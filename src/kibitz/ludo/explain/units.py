"""Equities as people read them: a chance, a place, or figures in the goal."""

from kibitz.ludo.rules.presets import Rules


def units(rules: Rules) -> str:
    if rules.teams:
        return "Each team's winning chances"
    return {
        "win": "Winning chances",
        "places": "Expected places",
        "figures": "Expected figures in the goal",
    }[rules.scoring]


def equity(score: float, rules: Rules) -> str:
    """An expected score. First place scores 1 and last 0, and that is told as the place.

    >>> equity(2 / 3, Rules.read("madn")), equity(2 / 3, Rules.read("madn,scoring=places"))
    ('66.7%', '2.00')
    """
    if rules.scoring == "places":
        return f"{rules.players - score * (rules.players - 1):.2f}"
    return amount(score, rules)


def amount(change: float, rules: Rules, sign: str = "", digits: int = 0) -> str:
    """A gain in expected score, with `digits` more than usual. A gain in places is a climb."""
    if rules.scoring == "win":
        return f"{change:{sign}z.{1 + digits}%}"
    scale = rules.players - 1 if rules.scoring == "places" else 1
    return f"{change * scale:{sign}z.{2 + digits}f}"


def sides(rules: Rules) -> list[tuple[int, ...]]:
    """Who win together: the two teams, or each player alone."""
    return [(0, 2), (1, 3)] if rules.teams else [(player,) for player in range(rules.players)]
