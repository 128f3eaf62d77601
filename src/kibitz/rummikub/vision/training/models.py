"""The networks' layers and losses. Plain 3×3 convolutions are what a processor runs best."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from kibitz.rummikub.vision import networks
from kibitz.rummikub.vision.networks import COLOUR, ORIENTATION, POSE, RANK
from kibitz.rummikub.vision.training.samples import ANY_RANK, UNKNOWN
from kibitz.rummikub.vision.zones import ZONES

WIDTH, HEADS, PAIR_WIDTH, DEPTH = 64, 4, 16, 3  # of the zoner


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


class Zoner(nn.Module):  # type: ignore[misc]
    """A transformer over a picture's tiles, whose attention goes by how each two of them lie."""

    def __init__(self) -> None:
        super().__init__()
        self.glimpse = nn.Sequential(
            nn.Conv2d(3, 16, 2, 2),
            nn.ReLU(),
            nn.Conv2d(16, 16, 2, 2),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(16 * (networks.GLIMPSE_PIXELS // 4) ** 2, 32),
        )
        self.own = _perceptron(32 + 14, WIDTH, WIDTH)
        self.pair = _perceptron(16, 2 * PAIR_WIDTH, PAIR_WIDTH)
        self.blocks = nn.ModuleList(_Attention() for _ in range(DEPTH))
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, len(ZONES)))

    def forward(self, facts: Tensor, glimpses: Tensor) -> Tensor:
        own, pairs = _geometry(facts)
        seen = self.glimpse(glimpses.flatten(0, 1)).reshape(facts.shape[0], -1, 32)
        tiles, pairs = self.own(torch.cat([own, seen], -1)).float(), self.pair(pairs)
        absent = (facts[:, None, None, :, networks.PRESENT] - 1) * 1e4
        for block in self.blocks:
            tiles = block(tiles, pairs, absent)
        return self.head(tiles)


def detector_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    scored, near = targets[:, 0] != UNKNOWN, targets[:, 0] == 1
    found = functional.binary_cross_entropy_with_logits(
        outputs[:, 0], near.float(), scored.float(), reduction="sum"
    )
    errors = functional.smooth_l1_loss(outputs[:, 1:], targets[:, 1:], reduction="none", beta=0.1)
    x, y, size, cos, sin = errors.unbind(1)
    misplaced = (0.5 * (x + y) + 1.5 * size + 0.7 * (cos + sin)) * near
    return (found + misplaced.sum()) / near.sum().clamp(min=50)


def classifier_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    named = sum(
        _cross_entropy(outputs[:, part], targets[:, column])
        for column, part in enumerate((ORIENTATION, RANK, COLOUR))
    )
    # A tile whose numeral is hidden is a tile all the same, and as much of one rank as of another.
    blank = -outputs[:, RANK].log_softmax(1).mean(1) * (targets[:, 1] == ANY_RANK)
    errors = functional.smooth_l1_loss(outputs[:, POSE], targets[:, 3:], reduction="none", beta=0.1)
    return named + 2 * blank.mean() + (errors.mean(1) * (targets[:, 0] == 0)).mean() * 2


def zoner_loss(outputs: Tensor, zones: Tensor) -> Tensor:
    return _cross_entropy(outputs.flatten(0, 1), zones.flatten())


def _cross_entropy(scores: Tensor, classes: Tensor) -> Tensor:
    classes = classes.long().clamp(min=UNKNOWN)
    return functional.cross_entropy(scores, classes, ignore_index=UNKNOWN, label_smoothing=0.003)


def _layer(inputs: int, outputs: int, halve: bool = False) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, 3, 2 if halve else 1, 1, bias=False)
    return [convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]


def _perceptron(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class _Attention(nn.Module):  # type: ignore[misc]
    """Each tile gathers what the others know, and how those that it attends to lie beside it."""

    def __init__(self) -> None:
        super().__init__()
        self.ask = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.bias = nn.Linear(PAIR_WIDTH, HEADS)
        self.gather = nn.Linear(WIDTH + HEADS * PAIR_WIDTH, WIDTH)
        self.think = nn.Sequential(nn.LayerNorm(WIDTH), _perceptron(WIDTH, 2 * WIDTH, WIDTH))

    def forward(self, tiles: Tensor, pairs: Tensor, absent: Tensor) -> Tensor:
        parts = self.ask(tiles).reshape(tiles.shape[0], -1, 3, HEADS, WIDTH // HEADS)
        queries, keys, values = parts.permute(2, 0, 3, 1, 4).unbind(0)
        scores = queries @ keys.transpose(2, 3) / (WIDTH // HEADS) ** 0.5
        bias = self.bias(pairs).permute(0, 3, 1, 2)
        weights = (scores + bias + absent).softmax(-1)
        gathered = (weights @ values).transpose(1, 2), weights.transpose(1, 2) @ pairs
        tiles = tiles + self.gather(torch.cat(gathered, -1).flatten(2))
        return tiles + self.think(tiles)


def _geometry(facts: Tensor) -> tuple[Tensor, Tensor]:
    """How each tile lies in the picture, and how each other tile lies as seen from it."""
    width, height = facts[..., networks.PICTURE].unbind(-1)
    x, y = facts[..., networks.CENTRE].unbind(-1)
    steps = facts[..., networks.STEPS]
    longer = ((steps**2).sum(-1) / 2).sqrt()
    ax, ay, dx, dy = (steps / longer[..., None]).unbind(-1)
    area = (ax * dy - ay * dx).clamp(min=0.1)
    squash, skew = (ax**2 + dx**2 - ay**2 - dy**2) / 2, ax * ay + dx * dy
    scale, number, ink = longer.log(), facts[..., networks.NUMBER], facts[..., networks.INK]
    own = [facts[..., networks.ASKED_FOR], width, height, 3 * x / width, 3 * y / height, scale + 3]
    own += [ax, ay, dx, dy, 3 * squash, 3 * skew, area, ink.sum(-1)]

    def change(values: Tensor) -> Tensor:
        return values[:, None] - values[..., None]

    def near(lengths: Tensor) -> Tensor:
        return lengths.sign() * (1 + lengths.abs()).log()

    right, down = change(x) / longer[..., None], change(y) / longer[..., None]
    along = (right * dy[..., None] - down * dx[..., None]) / area[..., None]
    under = (down * ax[..., None] - right * ay[..., None]) / area[..., None]
    cos = ax[..., None] * ax[:, None] + ay[..., None] * ay[:, None]
    sin = ax[..., None] * ay[:, None] - ay[..., None] * ax[:, None]
    apart, beside = change(number).abs(), (-(along.abs() - 1).abs() - 2 * under.abs()).exp()
    pairs = [
        near(right),
        near(down),
        near(along),
        near(under),
        near(along).abs(),
        near(under).abs(),
    ]
    pairs += [near(6 * change(part)) for part in (scale, squash, skew)]
    pairs += [cos, near(4 * sin), near(4 * sin * cos).abs(), 2 * beside]
    pairs += [ink @ ink.transpose(1, 2), (1 - apart).relu(), (1 - (apart - 1).abs()).relu()]
    return torch.stack(own, -1), torch.stack([pair.float() for pair in pairs], -1)
