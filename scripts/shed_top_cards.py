"""Write docs/data/shed-top-cards.csv: what is proved for each K, beside what one census allows."""

import csv
from pathlib import Path

import numpy as np

from kibitz import shed

FILE = Path(__file__).parent.parent / "docs/data/shed-top-cards.csv"
TOPS, CENSUS = range(5, 19), 26

if __name__ == "__main__":
    deal = shed.Deck.parse(CENSUS).position(opponent="rest")
    signs = np.sign(shed.table_for(deal, outcome_only=True).layer()).astype(np.int8)
    with FILE.open("w", newline="", buffering=1) as file:
        rows = csv.writer(file, lineterminator="\n")
        census = f"leader_at_{CENSUS}", f"second_at_{CENSUS}"
        rows.writerow(["top", "from_cards", "leader", "second", "mixed", *census])
        for top in TOPS:
            proved = shed.prove(top).to_json()
            mixed = min(proved["mixed"]["leader"], proved["mixed"]["second"])
            always = [(signs.reshape(2**top, -1) == sign).all(1).sum() for sign in (1, -1)]
            counts = proved["from_cards"], proved["leader"], proved["second"], mixed
            rows.writerow([top, *counts, *always])
