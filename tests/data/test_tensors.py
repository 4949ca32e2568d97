"""These run only where PyTorch is installed."""

import pytest

from grader.data import wire
from grader.data.plain import to_plain
from grader.data.source import imports_for, source_of

torch = pytest.importorskip("torch")
TENSORS = [
    torch.tensor([[0.1, 1 / 3], [float("inf"), -2e-9]], requires_grad=True),
    torch.tensor([0.1, 7], dtype=torch.float64),
    torch.tensor([0.1], dtype=torch.bfloat16),
    torch.arange(6).reshape(2, 3).T,
    torch.tensor(True),
    torch.empty(0, 3),
]


@pytest.mark.parametrize("tensor", TENSORS)
def test_a_tensor_arrives_whole_and_is_rebuilt_by_its_source(tensor):
    source, scope = source_of(tensor), {}
    exec("\n".join([*imports_for(source), f"rebuilt = {source}"]), scope)
    for copy in (wire.decode(wire.encode(tensor)), scope["rebuilt"]):
        assert (copy.dtype, copy.requires_grad) == (tensor.dtype, tensor.requires_grad)
        assert torch.equal(copy, tensor)


def test_an_answer_holds_a_tensors_numbers():
    loss = (torch.nn.Parameter(torch.tensor([1.0, 2.0])) ** 2).sum()
    assert to_plain({"loss": loss, "shape": TENSORS[0].shape}) == {"loss": 5.0, "shape": [2, 2]}
