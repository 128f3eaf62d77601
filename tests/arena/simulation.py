"""A made-up game with known odds, fed to the arena's real bookkeeping.

With chance `luck` a deal hands the win to one seat, whoever sits there. Otherwise the winner is
drawn in proportion to 10 ** (elo / 400).
"""

import numpy as np

from kibitz.arena.entrants import Entrant
from kibitz.arena.schedule import Schedule
from kibitz.arena.statistics import ratings
from kibitz.arena.tournament import Tournament
from kibitz.arena.worker import Config, Outcomes


def alone(seats):
    return tuple((seat,) for seat in range(seats))


def report_of(schedule, scores, sprt=None, batch=None, ranked=False):
    entrants = tuple(Entrant(str(bot), None) for bot in range(schedule.bots))
    tournament = Tournament(Config("made-up", "", entrants, schedule, ranked), len(scores), sprt)
    size = batch * schedule.per_deal if batch else len(scores)
    while not tournament.over:
        games = range(len(scores))[tournament.totals.games :][:size]
        tournament.count(Outcomes(games, scores[games.start : games.stop]))
    return tournament.report()


def chances(elos, schedule):
    strength = 10 ** (np.array(elos)[np.array(schedule.seatings)] / 400)
    return strength / strength.sum(axis=1, keepdims=True)


def simulated_run(elos, seats, luck, deals, rng, sprt=None, batch=None):
    schedule = Schedule(len(elos), alone(seats), seed=0)
    per_deal = schedule.per_deal
    limits = chances(elos, schedule).cumsum(axis=1)[:, :-1]
    winners = (rng.random((deals, per_deal, 1)) > limits).sum(axis=2)
    lucky = rng.random((deals, 1)) < luck
    winners = np.where(lucky, rng.integers(seats, size=(deals, 1)), winners)
    return report_of(schedule, np.eye(seats)[winners.ravel()], sprt, batch)


def truth(elos, seats, luck):
    """The first bot's win rate and rating in an endless run."""
    schedule = Schedule(len(elos), alone(seats), seed=0)
    seated = np.array(schedule.seatings)
    wins = luck / seats + (1 - luck) * chances(elos, schedule)
    beats = np.zeros((len(elos), len(elos)))
    for one, other in zip(*np.nonzero(~np.eye(seats, dtype=bool)), strict=True):
        np.add.at(beats, (seated[:, one], seated[:, other]), 1e8 * wins[:, one])
    return wins[seated == 0].mean(), ratings(beats, np.zeros((beats.size,) * 2), 1, seats)[0].value


def coverage(elos, seats, luck, deals, runs):
    """How often each of the first bot's intervals holds the truth."""
    rng, (rate, elo) = np.random.default_rng(2026), truth(elos, seats, luck)
    bots = [simulated_run(elos, seats, luck, deals, rng).bots[0] for _ in range(runs)]
    return {
        "rate": np.mean([bot.low <= rate <= bot.high for bot in bots]),
        "score": np.mean([deals > 1 and bot.score_low <= rate <= bot.score_high for bot in bots]),
        "elo": np.mean([bot.elo_low <= elo <= bot.elo_high for bot in bots]),
    }


def wrong_verdicts(sprt, elo, seats, luck, runs):
    """The share of wrong verdicts when the truth is `elo0` or `elo1`, and the mean games played."""
    rng = np.random.default_rng(2026)
    rate = 1 / (1 + (seats - 1) * 10 ** (-elo / 400))
    skilled = (rate - luck / seats) / (1 - luck)  # so that, luck included, the bot shows `elo`
    elos = (400 * np.log10(skilled * (seats - 1) / (1 - skilled)), *[0] * (seats - 1))
    deals = int(8e6 / (sprt.elo1 - sprt.elo0) ** 2)
    reports = [simulated_run(elos, seats, luck, deals, rng, sprt, 500) for _ in range(runs)]
    right = "better" if elo == sprt.elo1 else "not better"
    wrong = np.mean([report.sprt.result != right for report in reports])
    return wrong, np.mean([report.games for report in reports])
