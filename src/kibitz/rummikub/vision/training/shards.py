"""Scenes on disk: a zip file of JPEGs, with their labels in JSON."""

import json
from pathlib import Path
from zipfile import ZipFile

from kibitz.core.files.storage import replacing
from kibitz.rummikub.vision.poses import Pose
from kibitz.rummikub.vision.synthetic.scenes import Scene
from kibitz.rummikub.vision.synthetic.stage import Label


def save_shard(path: Path, scenes: list[Scene]) -> None:
    labels = [(scene.labels, scene.decoys) for scene in scenes]
    with replacing(path) as file, ZipFile(file, "w") as shard:
        shard.writestr(
            "labels.json", json.dumps(labels, default=lambda z: {"x": z.real, "y": z.imag})
        )
        for number, scene in enumerate(scenes):
            shard.writestr(f"{number}.jpg", scene.jpeg)


def load_shard(path: Path) -> list[Scene]:
    with ZipFile(path) as shard:
        labels = json.loads(
            shard.read("labels.json"), object_hook=lambda z: complex(z["x"], z["y"])
        )
        return [
            Scene(
                shard.read(f"{number}.jpg"),
                [Label(tile, Pose(*pose), *rest) for tile, pose, *rest in tiles],
                decoys,
            )
            for number, (tiles, decoys) in enumerate(labels)
        ]
