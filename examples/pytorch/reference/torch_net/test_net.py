import pytest
import torch
from net.layers import Dense, Network
from net.training import cross_entropy, sgd_step
from torch.nn import functional
from torch.testing import assert_close

pytestmark = pytest.mark.inside  # gradients cannot leave the student's process


@pytest.mark.parametrize(("rows", "inputs", "outputs"), [(1, 1, 1), (4, 3, 3), (5, 2, 7)])
def test_dense(rows, inputs, outputs):
    """It is X times the weight, plus the bias, and gradients reach both."""
    layer, X = Dense(inputs, outputs), torch.randn(rows, inputs)
    torch.nn.init.normal_(layer.bias)
    found = layer(X)
    assert_close(found, functional.linear(X, layer.weight.T, layer.bias))
    found.sum().backward()
    assert_close(layer.weight.grad, X.T @ torch.ones(rows, outputs))
    assert_close(layer.bias.grad, torch.full((outputs,), float(rows)))


@pytest.mark.parametrize("sizes", [(3, 2), (3, 5, 2), (2, 6, 6, 4)])
def test_network(sizes):
    """There is a ReLU between each two layers, and none at the end."""
    network, X = Network(*sizes), torch.randn(8, sizes[0])
    expected = network.layers[0](X)
    for layer in network.layers[1:]:
        expected = layer(expected.clamp(min=0))
    assert_close(network(X), expected)


@pytest.mark.parametrize("scale", [1, 1000])
def test_cross_entropy(scale):
    """It is the mean loss of the rows, even for large scores."""
    scores, labels = scale * torch.randn(6, 4), torch.randint(4, (6,))
    assert_close(cross_entropy(scores, labels), functional.cross_entropy(scores, labels))


@pytest.mark.hidden
def test_cross_entropy_gradient():
    """Gradients flow through it."""
    scores, labels = torch.randn(5, 3, requires_grad=True), torch.randint(3, (5,))
    cross_entropy(scores, labels).backward()
    assert_close(scores.grad, (scores.softmax(dim=1) - functional.one_hot(labels, 3)) / 5)


def test_sgd_step():
    """Each parameter moves against its gradient, which is then cleared."""
    before = [torch.randn(2, 3), torch.randn(3)]
    parameters = [torch.nn.Parameter(values.clone()) for values in before]
    sum((parameter**2).sum() for parameter in parameters).backward()
    sgd_step(iter(parameters), 0.1)
    for parameter, values in zip(parameters, before, strict=True):
        assert_close(parameter.detach(), 0.8 * values)
        assert parameter.grad is None
