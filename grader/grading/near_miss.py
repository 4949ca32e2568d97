"""Whether a failed task's answers are those of one slip in real work. Its code is never looked at."""

import itertools

from grader.grading.ignored_arguments import ignores_an_argument
from grader.grading.matching import matches, telling_matches
from grader.grading.no_work import hands_back_an_argument, is_constant
from grader.grading.relations import MIN_WITNESSES, find_relation
from grader.grading.runs import CheckRun, TaskRun
from grader.grading.suite import Verdict
from grader.grading.trials import Trial, trials_of
from grader.grading.wrong_programs import idle_variants, known_mistakes, variants
from grader.result import NearMiss

# An answer that is right for this share of the cases is one that a guess would hit.
_COMMON_SHARE = 0.2
# Where all answers are common, as with True and False, a coin is right on half. This is well above that.
_ABOVE_CHANCE = 0.75


def near_miss(run: TaskRun) -> NearMiss | None:
    if run.task.stored.is_variable:  # its one value is too little to rest a mark on
        return None
    trials = trials_of([*run.plain_checks(hidden=False), *run.plain_checks(hidden=True)])
    if is_constant(trials) or hands_back_an_argument(trials):
        return None
    reason = _reason(run, trials)
    if reason is None or ignores_an_argument(run, trials):
        return None
    # A test has its arguments written into its calls, where they cannot be changed or compared.
    if run.guides and any(matches(idle_variants(run.task), trials)):
        return None
    return reason


def _reason(run: TaskRun, trials: list[Trial]) -> NearMiss | None:
    """The cheapest test first."""
    if _is_mostly_right(run):
        return "mostly_right"
    # Public answers can be copied and then spoilt, and a run that was cut short has answered too little.
    has_hidden_part = bool(run.part(hidden=True))
    if len(trials) < MIN_WITNESSES or (has_hidden_part and not any(trial.check.hidden for trial in trials)):
        return None
    if any(check.fatal_fault or check.status == "not_run" for check in run.unpassed):
        return None
    relation = find_relation(trials)
    if relation and relation.relation.shows_work:
        return "relation"
    for programs in (known_mistakes, variants):
        if any(telling_matches(programs(run.task), trials)):
            return "mistake"
    return None


def _telling_checks(run: TaskRun) -> list[CheckRun]:
    """Those that no constant passes. Hidden ones, if the task has any: the others can be copied."""
    telling = []
    for each in run.part(hidden=True) or run.part(hidden=False):
        check = each.check
        is_guessable = check.is_law or check.weak or (check.test and check.test.constants)
        if not is_guessable and not check.threshold:  # which has its own partial credit
            telling.append(each)
    return telling


def _is_mostly_right(run: TaskRun) -> bool:
    by_answer: dict[object, list[bool]] = {}
    for each in _telling_checks(run):
        for case, verdict in itertools.zip_longest(each.check.cases, each.verdicts):
            # Where a test or a judge decides, no answer is known, so each case counts as a rare one.
            key = case.answer if case.accepted and not each.check.test else case
            by_answer.setdefault(key, []).append(verdict is Verdict.RIGHT)
    cases = sum(map(len, by_answer.values()))
    if cases < MIN_WITNESSES:
        return False
    common, rare = [], []
    for group in by_answer.values():
        if len(group) > max(1, _COMMON_SHARE * cases):
            common.append(group)
        else:
            rare += group
    if len(rare) >= _COMMON_SHARE * cases:
        return 2 * sum(rare) > len(rare)
    return all(sum(group) >= _ABOVE_CHANCE * len(group) for group in common)
