"""An invented class for any course, made from its valid solutions and known mistakes."""

import dataclasses
import random
from collections.abc import Iterator

from grader.course.code import CourseCode
from grader.course.known_mistakes import known_in
from grader.course.location import Course
from grader.source.text import with_body


def is_mistaken(number: int, share: float) -> bool:
    """Spreads the students with a mistake evenly, so that any run of them has the same share."""
    return int((number + 1) * share) > int(number * share)


def example_work(course: Course, count: int, seed: int, mistaken_share: float) -> Iterator[dict[str, str]]:
    """Sources by file name, for each student. As in a real class, a few mistakes are far the commonest."""
    chance = random.Random(seed)
    codes = [CourseCode(course, assignment) for assignment in course.assignments]
    solutions = {code: course.solution(code.assignment) for code in codes}
    styles = {
        code: [solutions[code], *(p.read_text(encoding="utf-8-sig") for p in code.alternatives)]
        for code in codes
    }
    mistakes = [(code, mistake) for code in codes for mistake in known_in(code).usable]
    chance.shuffle(mistakes)
    weights = [1 / rank for rank in range(1, len(mistakes) + 1)]
    for number in range(count):
        work = {code.assignment.task_files[0]: chance.choice(styles[code]) for code in codes}
        if mistakes and is_mistaken(number, mistaken_share):
            ((code, mistake),) = chance.choices(mistakes, weights)
            work[code.assignment.task_files[0]] = mistake.apply(solutions[code])
        yield {name: f"{source}\n# Example student {seed}-{number}\n" for name, source in work.items()}


def believable_work(course: Course, count: int) -> list[dict[str, str]]:
    """Mistakes in every assignment, and the usual accidents."""
    works: list[dict[str, str]] = [{} for _ in range(count)]
    for seed, assignment in enumerate(course.assignments):
        part = list(example_work(dataclasses.replace(course, assignments=[assignment]), count, seed, 0.6))
        random.Random(seed).shuffle(part)
        works = [work | more for work, more in zip(works, part, strict=True)]

    first, last = course.assignments[0], course.assignments[-1]
    solution, file = course.solution(first), first.task_files[0]
    works[3][file] = with_body(solution, first.tasks[0].target, "total = (1 +\nreturn total")
    works[6][file] = with_body(solution, first.tasks[-1].target, "while True:\n    pass")
    works[10][file] = f'import matplotlib.pyplot as plt\n{solution}\nplt.show()\ninput("Press Enter")\n'
    for number in (8, 18, 23):
        works[number][file] = with_body(solution, first.tasks[1].target, "return 0.5")
    for number, done in ((1, 4), (13, 5), (18, 2), (25, 3)):
        unfinished = course.solution(last)
        for task in last.tasks[done:]:
            unfinished = with_body(unfinished, task.target, "raise NotImplementedError")
        works[number][last.task_files[0]] = unfinished
    works[16][f"{first.id.title()} (2).py"] = works[16].pop(file)
    if last is not first:
        del works[20][last.task_files[0]]
    return works
