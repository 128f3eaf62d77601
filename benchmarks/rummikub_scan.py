"""How well and how fast photos are read.

python benchmarks/rummikub_scan.py PHOTOS [--weights FOLDER] [--fonts FOLDER] [--failures FOLDER]

PHOTOS is the folder of labelled photos that docs/photos.md describes.
"""

import argparse
import io
import multiprocessing
import resource
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from statistics import median

from matplotlib.path import Path as Polygon

from kibitz import KibitzError
from kibitz.rummikub import Rules
from kibitz.rummikub.rules.tiles import NAMES
from kibitz.rummikub.vision.checks import Known
from kibitz.rummikub.vision.dataset import read_labelled
from kibitz.rummikub.vision.inference import read_sightings
from kibitz.rummikub.vision.marking import mark
from kibitz.rummikub.vision.networks import SHIPPED, load_networks
from kibitz.rummikub.vision.pictures import open_picture
from kibitz.rummikub.vision.poses import pairs
from kibitz.rummikub.vision.sightings import look_at
from kibitz.rummikub.vision.synthetic.editions import INKS
from kibitz.rummikub.vision.synthetic.fonts import HELD_OUT, find_fonts
from kibitz.rummikub.vision.synthetic.scenes import draw_plainly, draw_scene

# Each lies outside the ranges that training draws from.
UNSEEN_INKS = (
    [((15, 40), (0.3, 0.45), (0.15, 0.3))],  # sepia
    [((150, 166), (0.6, 1), (0.4, 0.7)), ((234, 250), (0.6, 0.9), (0.45, 0.8))],  # green, violet
    [((53, 58), (0.8, 1), (0.7, 0.85)), ((28, 40), (0.8, 1), (0.55, 0.66))],  # lemon, bronze
    [((-32, -21), (0.7, 1), (0.55, 0.85)), ((-10, 5), (0.7, 0.95), (0.33, 0.41))],  # cerise, maroon
)


def scan_with(weights, photo, subject):
    picture = open_picture(photo)
    seen = look_at(picture.image, load_networks(weights))
    return read_sightings(seen, picture, subject, Known(Rules()))


def real(folder, part):
    """Cases: a name, a photo, how to read it, and its rows of tiles with their outlines."""
    for path, tiles in read_labelled(folder, part).items():
        yield path.stem, path, "rack", [[tile] for tile in tiles]


def drawn(kind, fonts, inks, count):
    for number in range(count):
        seed = f"benchmark {kind} {number}"
        width = Random(seed).uniform(32, 60)
        size = (round(width * 18), round(width * 13.5 if kind == "table" else width * 9))
        scene = draw_scene(seed, kind, fonts, size, width, inks)
        rows = [[(tile, pose.corners(0.4)) for tile, pose in row] for row in scene.rows]
        yield f"{kind}-{number}", scene.jpeg, "table" if kind == "table" else "rack", rows


def score(case, weights, failures):
    """A tile is found if the numeral that was read lies within its outline."""
    title, photo, subject, rows = case
    truth = [tile for row in rows for tile in row]
    tally = Counter(photos=1, tiles=len(truth), rows=len(rows))
    try:
        read = scan_with(weights, photo, subject)
    except KibitzError as error:
        if failures and truth:
            print(f"  {title}: {error}")
        return tally + Counter(refused=1)
    unfound, faults = list(truth), []
    for tile in read.tiles:
        left, right, _, foot = (complex(*corner) for corner in tile.corners)
        middle = pairs(
            [(left + right) / 2 + (foot - left) * abs((right - left) / (foot - left)) * 0.45]
        )[0]
        true = next((t for t in unfound if Polygon(pairs(t[1])).contains_point(middle)), None)
        verdict = "extra" if not true else "right" if NAMES[true[0]] == tile.tile else "misnamed"
        tally.update([verdict] + [f"{verdict} flagged"] * tile.doubtful)
        if true:
            unfound.remove(true)
        if verdict != "right":
            faults.append(
                f"{NAMES[true[0]] if true else 'nothing'} as {tile.tile} {tile.confidence}"
            )
    faults += [f"{NAMES[tile]} missed" for tile, _ in unfound]
    for row in rows:
        names = [NAMES[tile] for tile, _ in row]
        tally["whole"] += names in read.rows or names[::-1] in read.rows
    if failures and faults:
        print(f"  {title}: {', '.join(faults)}")
        failures.mkdir(parents=True, exist_ok=True)
        mark(read).save(failures / f"{title}.jpg")
    return tally


def report(title, cases, options, has_rows=True):
    n = sum((score(case, options.weights, options.failures) for case in cases), Counter())
    line = f"{title}: {n['photos']} photos, {n['refused']} refused, {n['extra']} extra tiles"
    if n["tiles"]:
        line += (
            f"; {n['right']} of {n['tiles']} tiles right ({n['right'] / n['tiles']:.1%}); flagged "
            f"{n['misnamed flagged'] + n['extra flagged']} of {n['misnamed'] + n['extra']} wrong, "
            f"{n['right flagged'] / max(n['right'], 1):.1%} of right"
        )
        if has_rows:
            line += f"; {n['whole']} of {n['rows']} rows whole ({n['whole'] / n['rows']:.1%})"
    print(line, flush=True)


def large_photo():
    """Eight runs of 13 tiles, at 12 megapixels."""
    runs = [NAMES[first : first + 13] for first in (0, 13, 26, 39) * 2]
    photo = io.BytesIO()
    draw_plainly(runs).resize((3264, 3672)).save(photo, "JPEG", quality=92)
    return photo.getvalue()


def timed(photo, weights):
    """Runs in a process of its own, whose peak memory is then the reader's."""
    walls, cpus = [], []
    for _ in range(3):
        wall, cpu = time.perf_counter(), time.process_time()
        read = scan_with(weights, photo, "table")
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"12 megapixels, {len(read.tiles)} tiles: first {walls[0]:.2f} s, median "
        f"{median(walls):.2f} s ({median(cpus):.2f} s of CPU), peak {peak:.0f} MiB"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--weights", type=Path, default=SHIPPED)
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--failures", type=Path, help="list them, and save them here, marked")
    parser.add_argument("--scenes", type=int, default=25, help="of each kind")
    options = parser.parse_args()
    fonts = find_fonts(HELD_OUT, options.fonts)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        print(pool.submit(timed, large_photo(), options.weights).result())
    for part in ("valid",) if options.weights == SHIPPED else ("valid", "train"):
        report(f"Real photos, {part}/", real(options.photos, part), options, has_rows=False)
    for title, inks in ("typefaces", INKS), ("typefaces and inks", UNSEEN_INKS):
        for kind in "table", "rack":
            report(
                f"Drawn {kind}s, unseen {title}", drawn(kind, fonts, inks, options.scenes), options
            )
    report("Drawn clutter, no tiles", drawn("empty", fonts, INKS, options.scenes), options)


if __name__ == "__main__":
    main()
