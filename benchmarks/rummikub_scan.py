"""How well and how fast photos are read.

python benchmarks/rummikub_scan.py PHOTOS [--fonts FOLDER] [--weights FOLDER] [--failures FOLDER]
python benchmarks/rummikub_scan.py --time

PHOTOS is the folder of labelled photos that docs/photos.md describes.
"""

import argparse
import io
import math
import multiprocessing
import resource
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from random import Random
from statistics import median

from kibitz import KibitzError
from kibitz.core.runtime.executor import distribute
from kibitz.rummikub import Rules
from kibitz.rummikub.rules.tiles import NAMES
from kibitz.rummikub.vision.checks import Known, checked
from kibitz.rummikub.vision.inference import read_sightings
from kibitz.rummikub.vision.joining import join
from kibitz.rummikub.vision.marking import mark
from kibitz.rummikub.vision.networks import SHIPPED, load_networks
from kibitz.rummikub.vision.pictures import open_picture
from kibitz.rummikub.vision.sightings import look_at
from kibitz.rummikub.vision.synthetic.editions import INKS
from kibitz.rummikub.vision.synthetic.fonts import HELD_OUT, find_fonts
from kibitz.rummikub.vision.synthetic.scenes import draw_plainly, draw_scene
from kibitz.rummikub.vision.synthetic.stage import Eye
from kibitz.rummikub.vision.synthetic.warping import real_scenes, seen_again

# Each lies outside the ranges that training draws from.
UNSEEN_INKS = (
    [((15, 40), (0.3, 0.45), (0.15, 0.3))],  # sepia
    [((160, 165), (0.6, 1), (0.4, 0.7)), ((241, 255), (0.6, 0.9), (0.45, 0.8))],  # jade, violet
    [((55, 60), (0.8, 1), (0.7, 0.85)), ((28, 40), (0.8, 1), (0.55, 0.64))],  # lemon, bronze
    [((-32, -23), (0.7, 1), (0.55, 0.85)), ((-10, 5), (0.7, 0.95), (0.33, 0.41))],  # cerise, maroon
)
# Each kind of drawn scene: what it is read as, its size, and the tiles that fit across it.
DRAWN = {
    "table": ("table", (1200, 900), (16, 28)),
    "seat": ("table", (1400, 1050), (20, 30)),
    "rack": ("rack", (1000, 640), (13, 20)),
    "both": ("both", (1400, 1050), (20, 30)),
    "screen": ("both", (1280, 660), (22, 34)),
    "heap": ("table", (1000, 750), (10, 24)),
    "empty": ("table", (800, 600), (14, 24)),
}
KNOWN = Known(Rules())


def read(jpeg, subject, options):
    picture = open_picture(jpeg)
    sightings = look_at(picture.image, load_networks(options.weights), subject)
    return read_sightings(sightings, picture, subject, KNOWN)


def legible(label):
    """Most of its numeral is in sight, and the tile is 10 pixels or more each way."""
    return label.tile is not None and label.shown > 0.8 and min(map(abs, label.pose[1:])) >= 10


def inside(label, size):
    return 0 < label.pose.centre.real < size[0] and 0 < label.pose.centre.imag < size[1]


def label_at(corners, labels):
    left, right, _, foot = (complex(*corner) for corner in corners)
    middle = (left + right) / 2 + (foot - left) * min(
        0.5, 0.4 * abs((right - left) / (foot - left))
    )
    near = [(abs(label.pose.locate(middle) - 0.1j), n) for n, label in enumerate(labels)]
    distance, nearest = min(near, default=(1, None))
    return labels[nearest] if distance < 0.6 else None


def score(title, scene, subject, options, zones=None):
    """A tile is wrong if it is misnamed, is not there, or belongs to another zone."""
    zones = zones or {"both": ("table", "rack")}.get(subject, (subject,))
    unfound = [label for label in scene.labels if legible(label) and label.zone in zones]
    tally, faults = Counter(photos=1, tiles=len(unfound)), []
    try:
        scan = checked(read(scene.jpeg, subject, options), KNOWN)
    except KibitzError:
        return tally + Counter(refused=1, parted=not unfound)
    rows = {}
    for part, tiles in enumerate((scan.tiles, scan.rack_tiles)):
        for tile in tiles:
            true = label_at(tile.corners, scene.labels)
            rows.setdefault((part, tile.row), set()).add(true)
            placed = true and true.zone in (zones[part : part + 1] if subject == "both" else zones)
            tally["misplaced"] += not placed if true else subject == "both" and not tile.doubtful
            if placed and true.tile is not None and NAMES[true.tile] == tile.tile:
                if true in unfound:
                    unfound.remove(true)
                    tally.update(right=1, doubted=tile.doubtful)
            else:
                flagged = tile.doubtful or (not part and tile.row in scan.not_melds)
                tally.update(wrong=1, silent=not flagged, misnamed=true in unfound)
                was = true and f"{true.zone} {'blank' if true.tile is None else NAMES[true.tile]}"
                faults.append(f"{was} as {tile.tile} {tile.confidence}{'' if flagged else '!'}")
                unfound = [label for label in unfound if label != true]
    left_out = [label_at(tile.corners, scene.labels) for tile in scan.left_out]
    tally["misplaced"] += sum(label in unfound for label in left_out)
    tally["parted"] = not tally["misplaced"]
    marked = [label_at(place.corners, scene.labels) for place in scan.unread]
    hidden = [label for label in scene.labels if label.tile is None and label.zone in zones]
    named_rows = {label.row for label in scene.labels if legible(label)}
    hidden = [label for label in hidden if label.row in named_rows and inside(label, scan.size)]
    hidden += [label for label in unfound if label not in left_out]
    tally.update(gaps=len(hidden), marked=sum(label in marked for label in hidden))
    tally["false marks"] = marked.count(None)
    for row in {label.row for label in scene.labels if label.zone == "table" and "table" in zones}:
        meld = {label for label in scene.labels if label.row == row}
        if len(meld) > 2 and all(map(legible, meld)):
            tally.update(melds=1, whole=meld in rows.values())
    faults += [
        f"{label.zone} {NAMES[label.tile]} {'left out' if label in left_out else 'missed'}"
        for label in unfound
    ]
    if options.failures and faults:
        title += "" if tally["parted"] else "-misplaced"
        print(f"  {title}: {', '.join(faults)}")
        mark(scan).save(options.failures / f"{title}.jpg")
    return tally


@cache
def photos(folder):
    return real_scenes(folder, "valid")


def real(options, degrees, number):
    """From 90° it is the photo as it is. From lower it is warped, and lit anew."""
    scenes, rng = photos(options.photos), Random(f"{options.seed} {number}")
    scene = scenes[number % len(scenes)]
    on_rack = any(label.zone == "rack" for label in scene.labels)
    if degrees < 90:
        if on_rack:
            return Counter()
        eye = Eye(math.radians(degrees), rng.choice((0, rng.uniform(0, math.tau))), lens=1.5)
        scene = seen_again(rng, scene, eye, 44, relit=True)
    return score(f"real-{degrees}-{number}", scene, "rack" if on_rack else "table", options)


def drawn(options, kind, inks, number):
    subject, size, across = DRAWN[kind]
    seed = f"{options.seed} {kind} {number}"
    rng = Random(f"{seed} view")
    eye = Eye(math.radians(30), rng.gauss(0, 0.15), lens=0.8) if kind == "seat" else None
    scene = draw_scene(
        seed, kind, options.typefaces, size, size[0] / rng.uniform(*across), inks, eye=eye
    )
    return score(f"{kind}-{number}{'' if inks == INKS else '-inks'}", scene, subject, options)


def pair(options, number):
    """Two views of one table, each of about two thirds of it, from any side and 40° to 90° up."""
    seed = f"{options.seed} pair {number}"
    rng, scenes = Random(f"{seed} views"), []
    for side in -1, 1:
        turn = rng.choice((0, 0, math.pi)) + rng.gauss(0, 0.35)
        eye = Eye(math.radians(rng.uniform(40, 90)), turn, 0, side * rng.uniform(4, 7), 0.9, 1.5)
        scenes.append(draw_scene(seed, "table", options.typefaces, (1100, 900), 40, eye=eye))
    try:
        scans = [read(scene.jpeg, "table", options) for scene in scenes]
    except KibitzError:  # one view holds no tile
        return Counter(refused=1)
    joined = join(scans, "table", KNOWN)
    # The join is right if no tile of the table is counted twice, and no two are counted as one.
    places = []
    for tile in joined.tiles:
        labels = [label_at(scans[n].tiles[i].corners, scenes[n].labels) for n, i in tile.seen]
        laid = (label for label in labels if label and label.zone == "table")
        places.append({(label.row, label.tile) for label in laid if label.tile is not None})
    counts = Counter(place for found in places for place in found)
    right = all(len(found) < 2 for found in places) and max(counts.values(), default=0) < 2
    asked = bool(joined.question) or any("in common" in line for line in joined.warnings)
    flagged = asked or bool(joined.not_melds)
    if options.failures and not right:
        print(f"  pair-{number}: {joined}; {joined.question and joined.question.text}")
        mark(joined).save(options.failures / f"pair-{number}.jpg")
    return Counter(pairs=1, right=right, asked=asked, silent=not (right or flagged))


def report(title, work, count):
    n = sum(distribute(work, range(count)), Counter())
    if n["pairs"]:
        facts = [
            f"{n['right']} of {n['pairs']} right",
            f"{n['silent']} wrong and unflagged",
            f"{n['asked']} asked about",
        ]
    else:
        facts = [
            f"{n['right'] / max(n['tiles'], 1):.1%} of {n['tiles']} tiles right",
            f"{n['misnamed']} misnamed, and {n['wrong'] - n['misnamed']} others taken wrongly",
            f"{n['silent']} wrong and unflagged",
            f"{n['doubted'] / max(n['right'], 1):.1%} of right ones flagged",
            f"{n['whole']} of {n['melds']} melds whole",
            f"{n['parted']} of {n['photos']} photos parted rightly",
            f"{n['marked']} of {n['gaps']} unread places marked, and {n['false marks']} falsely",
        ]
    print(f"{title}: {'; '.join(facts)}; {n['refused']} refused", flush=True)


def timed(photo, options):
    """Runs in a process of its own, whose peak memory is then the reader's."""
    walls, cpus = [], []
    for _ in range(3):
        wall, cpu = time.perf_counter(), time.process_time()
        scan = checked(read(photo, "table", options), KNOWN)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"12 megapixels, {len(scan.tiles)} tiles: first {walls[0]:.2f} s, median "
        f"{median(walls):.2f} s ({median(cpus):.2f} s of CPU), peak {peak:.0f} MiB"
    )


def report_time(options):
    """Eight runs of 13 tiles, at 12 megapixels."""
    runs, photo = [NAMES[first : first + 13] for first in (0, 13, 26, 39) * 2], io.BytesIO()
    draw_plainly(runs).resize((3264, 3672)).save(photo, "JPEG", quality=92)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        print(pool.submit(timed, photo.getvalue(), options).result())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="?")
    parser.add_argument("--time", action="store_true", help="only time a large photo")
    parser.add_argument("--weights", type=Path, default=SHIPPED)
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--failures", type=Path, help="list them, and save them here, marked")
    parser.add_argument("--scenes", type=int, default=160, help="of each kind")
    parser.add_argument("--seed", default="unseen")
    options = parser.parse_args()
    report_time(options)
    if options.time:
        return
    options.typefaces = find_fonts(HELD_OUT, options.fonts)
    if options.failures:
        options.failures.mkdir(parents=True, exist_ok=True)
    if options.photos:
        report("Real photos", partial(real, options, 90), len(photos(options.photos)))
        for degrees in 70, 30:
            report(f"Real, warped to {degrees}°", partial(real, options, degrees), options.scenes)
    for kind in DRAWN:
        report(f"Drawn, {kind}", partial(drawn, options, kind, INKS), options.scenes)
    for kind in "table", "rack":
        work = partial(drawn, options, kind, UNSEEN_INKS)
        report(f"Drawn, {kind}, unseen inks", work, options.scenes)
    report("Drawn pairs", partial(pair, options), options.scenes)


if __name__ == "__main__":
    main()
