from net.batches import batches
from net.layers import Network
from net.training import cross_entropy, sgd_step


def classify(X, y, queries):
    """Learn from the points X, which are (n, 2), and their labels y. Return a label for each query."""
    network = Network(2, 32, 32, 3)
    for inputs, labels in batches(X, y, size=50, epochs=40):
        cross_entropy(network(inputs), labels).backward()
        sgd_step(network.parameters(), rate=0.2)
    return network(queries).argmax(dim=1)
