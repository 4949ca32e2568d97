"""The solution against scikit-learn and published figures, and the handout's numbers."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from grader.authoring import Case, pattern
from grader.data.plain import to_plain
from grader.pipeline import Scope
from grader.submission import Submission
from reference.decision_tree import decision_tree as solution
from reference.decision_tree.checks._tables import TENNIS, XOR
from reference.decision_tree.checks.fit import any_tree
from reference.decision_tree.decision_tree import DecisionTree, Leaf, Split
from reference.decision_tree.probes import Scripted
from reference.shared.datasets import penguins
from tests.toys import task

HANDOUT = Path(solution.__file__).with_name("handout.md").read_text(encoding="utf-8")
DAYS, PLAYED = TENNIS["X"], TENNIS["y"]
SIDES = {
    "humidity is high": DAYS[:, 2] == 0,
    "wind is weak": DAYS[:, 3] == 0,
    "outlook is sunny": DAYS[:, 0] == 0,
    "outlook is overcast": DAYS[:, 0] == 1,
}


def entropy_tree(max_depth=None, **settings):
    return DecisionTreeClassifier(criterion="entropy", max_depth=max_depth, random_state=0, **settings)


def as_nodes(model, at=0):
    tree = model.tree_
    if tree.children_left[at] < 0:
        return Leaf(model.classes_[tree.value[at].argmax()])
    children = as_nodes(model, tree.children_left[at]), as_nodes(model, tree.children_right[at])
    return Split(tree.feature[at], tree.threshold[at], *children)


def test_play_tennis_has_its_published_figures():
    assert solution.entropy(PLAYED) == pytest.approx(0.940286, abs=1e-6)
    for side, gain in [
        ("humidity is high", 0.151836),
        ("wind is weak", 0.048127),
        ("outlook is overcast", 0.226),
    ]:
        assert solution.information_gain(PLAYED, SIDES[side]) == pytest.approx(gain, abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_whole_weights_act_as_repeated_rows_in_mutual_information(seed):
    y, left, weights = np.random.default_rng(seed).integers([0, 0, 1], [4, 2, 6], (20, 3)).T
    y_repeated, left_repeated = y.repeat(weights), left.repeat(weights)
    assert solution.entropy(y, weights) == pytest.approx(
        mutual_info_score(y_repeated, y_repeated) / np.log(2)
    )
    expected = mutual_info_score(y_repeated, left_repeated) / np.log(2)
    assert solution.information_gain(y, left == 1, weights) == pytest.approx(expected)


@pytest.mark.parametrize(("max_depth", "min_samples"), [(None, 2), (1, 2), (3, 2), (None, 8)])
@pytest.mark.parametrize("seed", range(3))
def test_weighted_trees_label_their_rows_as_scikit_learn_does(seed, max_depth, min_samples):
    rng = np.random.default_rng(seed)
    X, y, weights = rng.normal(size=(30, 3)), rng.choice(["a", "b", "c"], 30), rng.uniform(0.1, 3, 30)
    ours = DecisionTree(["continuous"] * 3, max_depth, min_samples).fit(X, y, weights)
    theirs = entropy_tree(max_depth, min_samples_split=min_samples).fit(X, y, weights)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


@pytest.mark.parametrize("table", [XOR, TENNIS | {"kinds": ["ordered"] * 4}])
def test_the_judge_accepts_the_tree_of_scikit_learn_but_not_a_shallower_one(table):
    accepted = pattern(any_tree(Case(table)))
    full, shallow = (as_nodes(entropy_tree(depth).fit(table["X"], table["y"])) for depth in (None, 1))
    assert accepted.accepts({"root_": to_plain(full)})
    assert not accepted.accepts({"root_": to_plain(shallow)})


def test_validation_agrees_with_scikit_learn_on_uneven_folds():
    X, y = penguins("bill_depth_mm", "bill_length_mm", "flipper_length_mm", "body_mass_g")
    folds = PredefinedSplit(np.arange(len(y)) % 4)
    expected = cross_val_score(entropy_tree(2), X, y, cv=folds).mean()
    assert solution.cross_validate(lambda: entropy_tree(2), X, y, 4) == pytest.approx(expected)
    search = GridSearchCV(entropy_tree(), {"max_depth": [1, 2, 5, 9]}, cv=folds).fit(X, y)
    assert solution.choose_depth(entropy_tree, X, y, [9, 1, 5, 2], 4) == search.best_params_["max_depth"]


@pytest.mark.parametrize("codes", range(1, 7))
def test_each_partition_of_the_codes_comes_once(codes):
    everything = frozenset(range(codes))
    rules = solution.candidate_splits(list(everything) * 2, "unordered")
    partitions = {frozenset([frozenset(rule), everything - rule]) for rule in rules}
    assert len(rules) == len(partitions) == 2 ** (codes - 1) - 1
    assert all(all(sides) for sides in partitions)


def test_helpers_take_what_a_students_own_code_may_pass():
    assert solution.entropy([]) == 0
    assert solution.entropy(["a", "b", "c"], [1, 1, 0]) == 1
    assert solution.information_gain([0, 1], [True, False], [2, 2]) == 1
    assert solution.best_split([[1], [3]], ["a", "b"], ["continuous"], [1, 2]) == (0, 2)


@pytest.mark.parametrize("name", SIDES)
def test_the_handouts_table_of_gains(name):
    sides = PLAYED[SIDES[name]], PLAYED[~SIDES[name]]
    counts = [f"{side.sum()}, {len(side) - side.sum()}" for side in sides]
    bits = [*map(solution.entropy, sides), solution.information_gain(PLAYED, SIDES[name])]
    assert f"| {' | '.join([name, *counts, *(f'{value:.3f}' for value in bits)])} |" in HANDOUT


def test_the_handouts_tree():
    assert f"= {solution.entropy(PLAYED):.3f}$$" in HANDOUT
    root = DecisionTree(TENNIS["kinds"]).fit(DAYS, PLAYED).root_
    assert (root.feature, root.rule, root.left, root.right.feature) == (0, {1}, Leaf(1), 2)


def test_the_handouts_folds():
    guesses = np.array([1, 1, 1, 0, 1, 0, 0])
    accuracy = solution.cross_validate(lambda: Scripted(guesses), np.arange(7)[:, None], np.ones(7), 3)
    assert re.search(rf"plain mean, {accuracy:.3f}\..* which is {guesses.mean():.3f}\.", HANDOUT)


@pytest.mark.parametrize(("test", "mistake"), [("> 0", "none_at_zero_gain"), (">= 0", "none_below_zero")])
def test_none_at_a_gain_of_zero_is_named_however_the_gain_rounds(builtin_grader, test, mistake):
    text = Path(solution.__file__).read_text(encoding="utf-8")
    best = "max(candidates, key=gain_of)"
    text = text.replace(f"return {best}", f"return {best} if gain_of({best}) {test} else None")
    submission = Submission(student="s", files={"decision_tree.py": text.encode()})
    result = builtin_grader.grade(submission, {"decision_tree": ["best_split"]}, Scope(mending=False))
    assert task(result, "best_split").mistake == mistake
