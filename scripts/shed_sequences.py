"""Write the b-files in docs/data/oeis from the other data: python scripts/shed_sequences.py"""

import csv
import json
from pathlib import Path

DATA = Path(__file__).parent.parent / "docs/data"
SIGNS = {"win": 1, "draw": 0, "loss": -1}


def b_files() -> dict[str, str]:
    """By name: a comment, and then `n a(n)` on each line."""
    censuses = [*map(json.loads, (DATA / "shed-census.jsonl").read_text().splitlines())]
    starts = [*csv.DictReader((DATA / "shed-start.csv").read_text().splitlines())]
    starts = [row | {"sign": SIGNS[row["result"]]} for row in starts]
    sequences = {
        "deals-won": (censuses, "win", "the deals that the leader wins"),
        "deals-drawn": (censuses, "draw", "the deals that are drawn"),
        "deals-lost": (censuses, "loss", "the deals that the leader loses"),
        "longest-deal": (censuses, "longest", "the winner's moves in the longest deal"),
        "start-result": (starts, "sign", "1 if the first player wins, and -1 if the second does"),
        "start-distance": (starts, "distance", "the winner's moves from the start"),
        "threshold": (starts, "threshold", "the lowest first card that loses to a pick-up"),
    }
    return {
        f"b-shed-{name}.txt": f"# Shed with one suit of n cards: {meaning}.\n"
        + "".join(f"{row['deck']} {row[key]}\n" for row in rows if row[key] not in (None, ""))
        for name, (rows, key, meaning) in sequences.items()
    }


if __name__ == "__main__":
    (DATA / "oeis").mkdir(exist_ok=True)
    for name, text in b_files().items():
        (DATA / "oeis" / name).write_text(text)
