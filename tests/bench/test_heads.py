import torch

from tracer_core.bench import heads
from tracer_core.vision.features import HEAD_SIZE


def details_of(vehicles, views):
    """The first 16 values are the vehicle's own, and the other 112 change with every view."""
    own = torch.randn(1, vehicles, 1, 16).expand(2, -1, views, -1)
    return torch.cat([own, 3 * torch.randn(2, vehicles, views, 112)], dim=3)


def test_both_heads_learn_what_holds_between_views_of_new_vehicles(monkeypatch):
    monkeypatch.setattr(heads, "COMPONENTS", 128)
    monkeypatch.setattr(heads, "STEPS", 100)
    torch.manual_seed(0)
    weight = heads.learn_heads(details_of(300, 4))

    def first_share(rows):
        first, second = torch.nn.functional.normalize(rows, dim=2).unbind(1)
        return ((first @ second.T).argmax(1) == torch.arange(50)).float().mean()

    new = details_of(50, 2)[0]
    assert first_share(new) < 0.2
    assert all(first_share(new @ head.T) > 0.9 for head in weight.split(HEAD_SIZE))
