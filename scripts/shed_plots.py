"""Draw the plots of docs/shed-results.md from docs/data: python scripts/shed_plots.py"""

import csv
import json
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from kibitz.core.plots import COLOURS, figure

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


def plot_top_cards() -> None:
    """The proved shares, beside the most that the census of 26 cards would allow."""
    data = rows("shed-top-cards.csv")
    last = json.loads((DOCS / "data/shed-census.jsonl").read_text().splitlines()[-1])

    def draw(axes, key: str, style: str, most: int = 99, **look) -> None:
        shown = {int(row["top"]): int(row[key]) for row in data if int(row["top"]) <= most}
        axes.plot(list(shown), [100 * won / 2**top for top, won in shown.items()], style, **look)

    with figure(DOCS / "img/shed-top-cards.png", width=9, height=3.9) as drawing:
        near, far = drawing.subplots(1, 2, width_ratios=[3, 2])
        for axes in near, far:
            draw(axes, "mixed", "o-", markersize=4, color=COLOURS[2], label="each side, large N")
            axes.set(xlabel="top cards, K", ylabel="% of deals", xticks=range(6, 19, 2))
            axes.axhline(12.5, color=COLOURS[-1], linewidth=0.8)
        for side, colour in zip(("leader", "second"), COLOURS, strict=False):
            draw(near, side, ".-", color=colour, label=f"{side}, however the rest lie")
            draw(near, f"{side}_at_26", "x:", 16, color=colour, label=f"{side}, census of 26")
        near.set(title="Deals proved to be won", ylim=(0, 21))
        near.legend(loc="lower right", fontsize=8)
        near.text(5, 12.8, "1/8")
        for key, label in ("win", "the leader wins"), ("loss", "the second player wins"):
            far.axhline(share := 100 * last[key] / last["deals"], color=COLOURS[-1], linestyle=":")
            far.text(5, share + (1 if key == "win" else -3.5), f"{label}, at {last['deck']} cards")
        far.set(title="Beside the true shares", ylim=(0, 60))


if __name__ == "__main__":
    plot_deals()
    plot_decks()
    plot_top_cards()
