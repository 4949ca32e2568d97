"""Making PyTorch fit to be forked and confined: one thread, one process, and nothing left to import."""

import functools
import importlib
import inspect
from typing import Any

_FOR_WORKERS = ("num_workers", "prefetch_factor", "persistent_workers", "multiprocessing_context", "timeout")


def prepare() -> None:
    torch: Any = importlib.import_module("torch")
    torch.set_num_threads(1)
    torch.set_num_interop_threads(1)
    # More threads would add up floats in another order, and count against the limit.
    torch.set_num_threads = torch.set_num_interop_threads = lambda count: None
    _load_batches_in_process(torch.utils.data.DataLoader)
    # The first optimiser imports the whole compiler, which takes seconds. `backward` is not rehearsed,
    # since a process may not fork once that has started threads.
    layer = torch.nn.Linear(1, 1)
    for parameter in layer.parameters():
        parameter.grad = torch.zeros_like(parameter)
    optimiser = torch.optim.Adam(layer.parameters())
    optimiser.step()
    optimiser.zero_grad()
    repr(layer(next(iter(torch.utils.data.DataLoader(torch.ones(1, 1))))))


def _load_batches_in_process(loader: Any) -> None:
    construct = loader.__init__
    signature = inspect.signature(construct)

    @functools.wraps(construct)
    def without_workers(*args: Any, **kwargs: Any) -> None:
        call = signature.bind(*args, **kwargs)
        for name in _FOR_WORKERS:
            call.arguments.pop(name, None)
        construct(*call.args, **call.kwargs)

    loader.__init__ = without_workers
