"""The networks' layers and losses. Plain 3×3 convolutions are what a processor runs best."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from kibitz.rummikub.vision.networks import COLOUR, ORIENTATION, POSE, RANK
from kibitz.rummikub.vision.training.samples import UNKNOWN


def detector() -> nn.Module:
    head = nn.Conv2d(64, 6, 1)
    nn.init.constant_(head.bias[:1], -3)  # most cells hold no numeral
    return nn.Sequential(
        *_layer(3, 16, halve=True),
        *_layer(16, 24, halve=True),
        *_layer(24, 24),
        *_layer(24, 48, halve=True),
        *_layer(48, 48),
        *_layer(48, 48),
        *_layer(48, 48),
        *_layer(48, 64),
        head,
    )


def classifier() -> nn.Module:
    return nn.Sequential(
        *_layer(3, 24, halve=True),
        *_layer(24, 48, halve=True),
        *_layer(48, 48),
        *_layer(48, 96, halve=True),
        *_layer(96, 96),
        *_layer(96, 128, halve=True),
        nn.Flatten(),
        nn.Linear(128 * 3 * 3, 192, bias=False),
        nn.BatchNorm1d(192),
        nn.ReLU(),
        nn.Linear(192, POSE.stop),
    )


def detector_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    scored, near = targets[:, 0] != UNKNOWN, targets[:, 0] == 1
    found = functional.binary_cross_entropy_with_logits(
        outputs[:, 0][scored], targets[:, 0][scored], reduction="sum"
    )
    errors = functional.smooth_l1_loss(outputs[:, 1:], targets[:, 1:], reduction="none", beta=0.1)
    weights = torch.tensor([0.5, 0.5, 1.5, 0.7, 0.7]).view(-1, 1, 1)
    return (found + (errors * weights).sum(1)[near].sum()) / near.sum().clamp(min=50)


def classifier_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    named = sum(
        functional.cross_entropy(
            outputs[:, part], targets[:, column].long(), ignore_index=UNKNOWN, label_smoothing=0.005
        )
        for column, part in enumerate((ORIENTATION, RANK, COLOUR))
    )
    upright = targets[:, 0] == 0
    return named + functional.smooth_l1_loss(outputs[upright, POSE], targets[upright, 3:], beta=0.2)


def _layer(inputs: int, outputs: int, halve: bool = False) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, 3, 2 if halve else 1, 1, bias=False)
    return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
