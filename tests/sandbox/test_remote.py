"""Calls across the boundary, with both ends in one process."""

from collections import namedtuple
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from grader.child.mirrors import Mirrors
from grader.child.remote import ROOT, Link
from grader.data import wire


def across(value, mirrored=True, **options):
    """The value as the other end sees it."""
    mirrors = [Mirrors(is_provider=side) if mirrored else None for side in (False, True)]
    near = Link(lambda message: far.answer(message), mirrors=mirrors[0], **options)
    far = Link(near.answer, root=SimpleNamespace(value=value), mirrors=mirrors[1], **options)
    return near.apply("getattr", ROOT, "value")


class Net:
    def __init__(self):
        self.params = {"W": np.zeros((2, 2))}
        self._secret = 1

    def loss(self):
        return float(self.params["W"].sum())

    def step(self):
        self.params["W"] += 1
        return self


def test_values_are_copied_with_their_types_and_objects_stay_at_home():
    echo, thing = across(lambda *args, **kwargs: (args, kwargs)), object()
    args, kwargs = echo((1, 2), {3}, 10**30, thing, key=np.float32(2))
    assert args == ((1, 2), {3}, 10**30, thing)
    assert type(kwargs["key"]) is np.float32


def test_an_error_arrives_as_the_class_of_that_name_which_the_caller_defines():
    theirs, ours = type("Empty", (ValueError,), {}), type("Empty", (ValueError,), {})

    def fail(kind):
        raise type("VeryEmpty", (theirs,), {})() if kind == "derived" else theirs()

    for kind in ("itself", "derived"):
        with pytest.raises(ours):
            across(fail, scope={"Empty": ours})(kind)


def test_an_object_counts_as_an_instance_of_the_callers_class_of_that_name():
    ours = type("Net", (), {})
    assert isinstance(across(Net(), scope={"Net": ours}), ours)
    assert not isinstance(across(Net(), scope={"Net": type("Net", (list,), {})}), list)


def test_a_function_can_call_back_and_use_what_it_is_given():
    assert across(lambda make: make().step().loss())(Net) == 4


def test_an_object_is_the_same_each_time_and_equals_nothing_else():
    net = across(Net)()
    assert net.step() is net
    always = across(type("Always", (), {"__eq__": lambda *_: True, "__hash__": None})())
    assert always != 3
    assert isinstance(net, net._link.apply("getattr", ROOT, "value"))


def test_changes_in_place_cross_in_both_directions():
    net = across(Net)()
    net.params["W"][0, 0] += 5
    assert net.loss() == 5
    weights = net.params["W"]
    net.step()
    assert weights.sum() == 9
    net.params["W"] = np.ones((1, 1))
    assert net.loss() == 1
    items, frame = [3, 1, 2], pd.DataFrame({"a": [1]})
    across(lambda items, frame: (items.sort(), frame.insert(1, "b", 2)))(items, frame)
    assert (items, list(frame)) == ([1, 2, 3], ["a", "b"])


def test_what_nothing_holds_is_forgotten():
    double = across(lambda values: 2 * values)
    for number in range(50):
        assert double(np.array([number])) == [2 * number]
    assert len(double._link.mirrors.mirrors) < 5


def test_an_exception_keeps_its_name_and_its_builtin_base():
    class EmptyError(ValueError):
        pass

    def fail():
        raise EmptyError("no rows")

    with pytest.raises(ValueError, match="no rows") as caught:
        across(fail)()
    assert caught.type is across(EmptyError)


def test_given_classes_and_named_tuples_are_copied():
    @dataclass
    class Leaf:
        label: object

    assert across([Leaf(Leaf(1))], False, given=["Leaf"], scope={"Leaf": Leaf}) == [Leaf(Leaf(1))]
    assert across(namedtuple("Pair", "left right")(1, 2)).right == 2


def test_nothing_private_and_no_code_can_be_reached():
    net, generator = across(Net)(), across(n for n in range(3))
    for handle, name in ((net, "_secret"), (net.loss, "__func__")):
        with pytest.raises(AttributeError, match="private"):
            handle._link.apply("getattr", handle._number, name)
    with pytest.raises(TypeError, match="cannot be passed"):
        _ = generator.gi_frame
    assert list(generator) == [0, 1, 2]


@pytest.mark.parametrize(
    "forged", [b"", b"\xc1", wire.encode([1]), wire.encode([0, "return", object()], lambda _: ["yours", 9])]
)
def test_a_forged_message_is_malformed(forged):
    with pytest.raises(wire.Malformed):
        Link(lambda message: forged).apply("call", ROOT)
