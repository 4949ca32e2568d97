import torch
from torch import nn


class Dense(nn.Module):
    def __init__(self, inputs, outputs):
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * (2 / inputs) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, X):
        """Multiply X, which is (n, inputs), by the weight, and add the bias."""
        return X @ self.weight + self.bias


class Network(nn.Module):
    def __init__(self, *sizes):
        super().__init__()
        self.layers = nn.ModuleList(map(Dense, sizes, sizes[1:]))

    def forward(self, X):
        """Pass X through the layers, with a ReLU after each but the last."""
        for layer in self.layers[:-1]:
            X = torch.relu(layer(X))
        return self.layers[-1](X)
