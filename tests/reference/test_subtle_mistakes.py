"""Mistakes that show only at an edge, or where two conditions meet. Each wraps the right function."""

import pytest

from grader.pipeline import Scope
from grader.submission import Submission

MARKS_ONLY = Scope(diagnosis=False, evidence=False, mending=False)
MISTAKES = {
    "adaboost.vote_weight": ["0.0 if abs(a[0] - 0.5) < 0.004 else right(*a)"],
    "adaboost.weighted_error": ["a[2].sum() if (a[0] != a[1]).all() else right(*a)"],
    "adaboost.reweight": [
        f"a[0] if {shortcut} else right(*a)" for shortcut in ("a[2] == 0", "a[1].all()", "not a[1].any()")
    ],
    "adaboost.predict": [
        "vars(a[0]).update(kept=a[0].kept if getattr(a[0], 'kept', [0])[0] is a[1] else (a[1], right(*a)))"
        " or a[0].kept[1]"
    ],
    "adaboost.margins": ["right(*a[:2], a[2].astype('U3') if 'cattle' in a[2].tolist() else a[2])"],
    "decision_tree.entropy": ["right(*a, **k) * (right(*a, **k) > 0.01)"],
    "decision_tree.candidate_splits": ["[] if len(a[0]) == 2 and np.isclose(*a[0], 1e-9, 0) else right(*a)"],
    "decision_tree.fit": ["right(*a[:3], **k) if len(np.unique(a[1], axis=0)) == 1 else right(*a, **k)"],
    "naive_bayes.predict": ["right(*a) if len(a[1]) == 1 else right(*a, **k)"],
    "naive_bayes.predict_proba": [
        "vars(a[0]).update(priors_=vars(a[0]).setdefault('first', a[0].priors_)) or right(*a, **k)"
    ],
}


@pytest.mark.parametrize(("name", "answer"), [(name, each) for name in MISTAKES for each in MISTAKES[name]])
def test_it_gives_a_wrong_answer_to_some_case(builtin_grader, name, answer):
    id, task = name.split(".")
    suite = builtin_grader.suites[id]
    target, solution = suite.assignment.task(task).target, suite.course.solution(suite.assignment)
    text = f"{solution}\n{target} = lambda *a, right={target}, **k: {answer}\n"
    submission = Submission(student="s", files={f"{id}.py": text.encode()})
    (result,) = builtin_grader.grade(submission, {id: [task]}, MARKS_ONLY).tasks
    assert result.status == "failed"
    assert result.score > result.max_score / 2  # so it is no slip in the wrapper that fails
