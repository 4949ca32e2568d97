"""PyTorch's values. torch is imported only once one of them turns up."""

import importlib
import sys
from typing import Any

import numpy as np

from grader.data.forms import Form, typed

CODES = range(40, 44)


def is_tensor(value: Any) -> bool:
    tensor = getattr(sys.modules.get("torch"), "Tensor", None)
    return isinstance(tensor, type) and issubclass(type(value), tensor)


def as_array(tensor: Any) -> Any:
    """Its numbers, which NumPy holds in a wider type if it lacks the tensor's own."""
    dense = tensor.detach().cpu().to_dense().resolve_conj().resolve_neg()
    return (dense.float() if str(dense.dtype) == "torch.bfloat16" else dense).numpy()


def tensor_forms() -> list[Form]:
    torch = importlib.import_module("torch")

    def parts(tensor: Any) -> list[Any]:
        return [as_array(tensor), tensor.dtype, tensor.requires_grad]

    def tensor(array: Any, dtype: Any, requires_grad: Any) -> Any:
        values = torch.from_numpy(typed(array, np.ndarray)).to(typed(dtype, torch.dtype))
        return values.requires_grad_(typed(requires_grad, bool))

    def parameter(array: Any, dtype: Any, requires_grad: Any) -> Any:
        return torch.nn.Parameter(tensor(array, dtype, False), typed(requires_grad, bool))

    return [
        Form(CODES[0], torch.Tensor, parts, tensor),
        Form(CODES[1], torch.nn.Parameter, parts, parameter),
        Form(CODES[2], torch.Size, list, lambda *lengths: torch.Size(lengths)),
        Form(
            CODES[3],
            torch.dtype,
            lambda dtype: [str(dtype).removeprefix("torch.")],
            lambda name: typed(vars(torch)[name], torch.dtype),
        ),
    ]
