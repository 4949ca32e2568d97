import torch

from grader.authoring import Task


def spirals(seed, count=300):
    """Points to learn from, and as many to label."""
    chance = torch.Generator().manual_seed(seed)
    labels = torch.randint(3, (2 * count,), generator=chance)
    radius = 0.3 + 1.7 * torch.rand(2 * count, generator=chance)
    angle = 2.1 * labels + 1.5 * radius + 0.2 * torch.randn(2 * count, generator=chance)
    X = torch.stack([radius * angle.cos(), radius * angle.sin()], dim=1)
    return {"X": X[:count], "y": labels[:count], "queries": X[count:], "labels": labels[count:].tolist()}


classify = Task("classify")
classify.threshold(
    "accuracy",
    "It labels new points well.",
    [spirals(seed=90417)],
    practice=[spirals(seed=1)],
    truth="labels",
    at_least=0.6,
    full_at=0.95,
)
