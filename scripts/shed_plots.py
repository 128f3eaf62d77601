"""Draw the plots of docs/shed-results.md from docs/data: python scripts/shed_plots.py"""

import csv
import json
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from kibitz.core.plots import figure

DOCS = Path(__file__).parent.parent / "docs"


def rows(name: str) -> list[dict[str, str]]:
    with (DOCS / "data" / name).open() as file:
        return list(csv.DictReader(file))


def plot_deals() -> None:
    lines = (DOCS / "data/shed-census.jsonl").read_text().splitlines()
    censuses = {int(census["deck"]): census for census in map(json.loads, lines)}
    with figure(DOCS / "img/shed-deals.png", width=9, height=3.6) as drawing:
        odds, lengths = drawing.subplots(1, 2)
        shown = {cards: census for cards, census in censuses.items() if cards >= 5}
        for key, label in ("win", "the leader wins"), ("loss", "loses"), ("close", "close"):
            shares = [100 * census[key] / census["deals"] for census in shown.values()]
            odds.plot(list(shown), shares, "o-", markersize=4, label=label)
        odds.set(title="Share of deals", xlabel="cards", ylabel="%", ylim=(0, 65))
        odds.legend(loc=(0.55, 0.3))
        timed = {cards: census for cards, census in censuses.items() if census["longest"]}
        for key, label in ("longest", "longest"), ("mean_distance", "mean"):
            moves = [census[key] for census in timed.values()]
            lengths.plot(list(timed), moves, "o-", markersize=4, label=label)
        lengths.set(title="Distance of a deal", xlabel="cards", ylabel="moves")
        lengths.set_xticks(range(0, max(timed) + 1, 5))
        lengths.legend()


def plot_decks() -> None:
    """A line for each family of 10 cards, by how many plain suits a deck has."""
    shares = defaultdict(lambda: defaultdict(list))
    for row in rows("shed-decks.csv"):
        suits, extras = re.fullmatch(r"([0-9-]+)(.*)", row["deck"]).groups()
        if row["cards"] == "10" and "-" in suits:
            shares[extras or "plain"][suits.count("-") + 1].append(100 * float(row["draw_share"]))
    with figure(DOCS / "img/shed-decks.png") as drawing:
        axes = drawing.subplots()
        for family, by_suits in shares.items():
            counts = sorted(by_suits)
            axes.plot(
                counts, [fmean(by_suits[n]) for n in counts], "o-", markersize=4, label=family
            )
        axes.set(title="Drawn positions in decks of 10 cards", xlabel="plain suits", ylabel="%")
        drawing.legend(loc="outside right center")


if __name__ == "__main__":
    plot_deals()
    plot_decks()
