import torch


def cross_entropy(scores, labels):
    """The mean over the rows of -log softmax(row)[label], as a tensor. It must not overflow."""
    chosen = scores[torch.arange(len(labels)), labels]
    return (torch.logsumexp(scores, dim=1) - chosen).mean()


def sgd_step(parameters, rate):
    """Move each parameter against its gradient, in place. Then set that gradient to None."""
    with torch.no_grad():
        for parameter in parameters:
            parameter -= rate * parameter.grad
            parameter.grad = None
