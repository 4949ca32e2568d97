import torch


def batches(X, y, size, epochs):
    """Random batches of the rows, each row once an epoch."""
    for _ in range(epochs):
        for rows in torch.randperm(len(X)).split(size):
            yield X[rows], y[rows]
