"""A batch of samples as a network's inputs and targets, changed afresh each time it is shown."""

import torch
from torch import Tensor
from torch.nn import functional

from kibitz.rummikub.vision.networks import CENTRE, CROP_PIXELS, INK, NUMBER, PRESENT, STEPS
from kibitz.rummikub.vision.training.samples import UNKNOWN

Batch = tuple[tuple[Tensor, ...], Tensor]


def for_detector(pixels: Tensor, targets: Tensor) -> Batch:
    pictures = _relit(_refocused(_channels_first(pixels)))
    return (pictures.div_(64).sub_(2),), targets


def for_classifier(pixels: Tensor, targets: Tensor) -> Batch:
    crops = _relit(_refocused(_channels_first(pixels)))
    return (classifier_input(crops),), targets


def for_zoner(pixels: Tensor, numbers: Tensor) -> Batch:
    """Tiles are missed and misread, and their poses are off, as they are in a photo."""
    # Only a quarter of the scenes are taken, with about as many tiles each, to save on padding.
    counts = numbers[..., PRESENT].sum(1)
    quarters = counts.argsort().chunk(4)
    taken = quarters[int(torch.randint(len(quarters), ()))]
    most = int(counts[taken].max())
    pixels, numbers = pixels[taken, :most], numbers[taken, :most]
    facts, zones = numbers[..., :-1].clone(), numbers[..., -1]
    one_each = facts[..., PRESENT]
    facts[..., PRESENT] *= torch.rand_like(one_each) > _between(one_each, -0.2, 0.25)
    misread = torch.rand_like(one_each) < _between(one_each, -0.1, 0.1) + _seldom(one_each, 0.15)
    names = facts[..., NUMBER : INK.stop]
    facts[..., NUMBER : INK.stop] = torch.where(misread[..., None], names.roll(1, 1), names)
    facts[..., CENTRE.start : STEPS.stop] = _misplaced(facts[..., CENTRE.start : STEPS.stop])

    scenes, tiles, side = pixels.shape[:3]
    glimpses = _relit(_channels_first(pixels.flatten(1, 2))) / 64 - 2
    # The zoner must not lean on the look of drawn racks, so some scenes show it nothing.
    glimpses = glimpses * (1 - _seldom(glimpses, 0.2))
    glimpses = glimpses.reshape(scenes, 3, tiles, side, side).transpose(1, 2)

    mirrored = _seldom(facts, 0.5)
    for column in CENTRE.start, STEPS.start + 1, STEPS.start + 2:
        facts[..., column] *= 1 - 2 * mirrored[..., 0]
    glimpses = torch.where(mirrored[..., None, None] > 0, glimpses.flip(-1), glimpses)
    return (facts, glimpses), torch.where(facts[..., PRESENT] > 0, zones, UNKNOWN)


def classifier_input(crops: Tensor) -> Tensor:
    """The same as `networks.classifier_input`, from crops by channel, row and column."""
    edge = CROP_PIXELS // 4
    middle = crops[..., edge:-edge:2, edge:-edge:2].flatten(2)
    plastic = middle.kthvalue(middle.shape[2] * 4 // 5 + 1).values[..., None, None]
    return (crops * (3 / (plastic + 4))).clamp_(max=4.5).sub_(2.2)


def _channels_first(pixels: Tensor) -> Tensor:
    return pixels.permute(0, 3, 1, 2).contiguous().float()


def _between(batch: Tensor, low: float, high: float) -> Tensor:
    """A number for each member of a batch, in a shape that multiplies it."""
    return batch.new_empty(len(batch), *[1] * (batch.ndim - 1)).uniform_(low, high)


def _seldom(batch: Tensor, chance: float) -> Tensor:
    """1 for some members of a batch, and 0 for the rest."""
    return (_between(batch, 0, 1) < chance).float()


def _smooth_noise(pictures: Tensor, channels: int, blotches: int) -> Tensor:
    """Noise with so many blotches each way, stretched to the size of the pictures."""
    noise = torch.randn(len(pictures), channels, blotches, blotches)
    unit = torch.eye(blotches)[None]
    down, across = (
        functional.interpolate(unit, side, mode="linear", align_corners=True)[0]
        for side in pictures.shape[2:]
    )
    return down.T @ (noise @ across)


def _refocused(pictures: Tensor) -> Tensor:
    """A phone sharpens or smooths the light and shade, and smears the colours."""
    unit = torch.eye(pictures.shape[-1])
    blur = functional.avg_pool1d(unit, 3, 1, 1, count_include_pad=False)
    detail = (blur.T @ (pictures @ blur)).neg_().add_(pictures)
    sharpness = 1 + _between(pictures, -1, 1.5) * _seldom(pictures, 0.5)
    kept = _between(pictures, 0, 2).clamp(max=1)  # of the colours' detail
    shade = detail.mean(1, keepdim=True).mul_(sharpness - kept)
    return pictures.addcmul_(detail, kept - 1).add_(shade)


def _relit(pictures: Tensor) -> Tensor:
    """Each picture with its own saturation, tint, contrast, shading, haze and grain."""
    saturation, unit = _between(pictures, 0.75, 1.25)[..., 0], torch.eye(3)
    mix = saturation * unit + (1 - saturation) / 3
    mix = (mix + 0.025 * torch.randn_like(mix)) * _between(mix, 0.75, 1.12)
    mixed = (mix / 255 @ pictures.flatten(2)).view(pictures.shape)
    mixed.clamp_(min=1e-4).log_().mul_(_between(pictures, -0.25, 0.25).exp()).exp_()
    mixed *= 255 + _smooth_noise(pictures, 1, 4) * _between(pictures, -15, 25).relu()
    mixed.addcmul_(torch.randn_like(pictures[0]), _between(pictures, -3, 4).relu())
    return mixed.add_(_between(pictures, -12, 20)).clamp_(0, 255)


def _misplaced(poses: Tensor) -> Tensor:
    """Each tile errs by itself, and all of a scene's may seem too tall or too little slanted."""
    centre, across, down = poses.split(2, dim=-1)
    right_angle = torch.cat([-across[..., 1:], across[..., :1]], -1)
    down = down.lerp(right_angle, _between(poses, -0.1, 0.15).relu())
    down = down * (1 + _between(poses, -0.06, 0.06) + _between(poses, -0.06, 0.06))
    size = (across.norm(dim=-1, keepdim=True) + down.norm(dim=-1, keepdim=True)) / 2
    error = _between(poses, -5.3, -3).exp() * (0.5 * torch.randn_like(size)).exp()
    zoom = 1 + _between(poses, -0.05, 0.05) + error * torch.randn_like(size)
    return (
        torch.cat([centre, across * zoom, down * zoom], -1) + torch.randn_like(poses) * error * size
    )
