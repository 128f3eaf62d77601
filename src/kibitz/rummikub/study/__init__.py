"""The searches compared on simulated games; game length by jokers; the heuristic part by part.

>>> study = run(positions=10, games=0, deals=0, workers=1)
>>> study.searches.by_method["exact"].optimal.value
1.0
"""

from kibitz.rummikub.study.running import Study, run

__all__ = ["Study", "run"]
