"""JUnit XML, as GitLab reads it: a suite an assignment and a test case a task."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.report import wording
from grader.report.outline import outline
from grader.report.task_text import feedback
from grader.report.text import visible
from grader.result import Result

_OUTCOMES = {"failed": "failure", "not_attempted": "failure", "grader_error": "error"}
_OUTCOMES |= dict.fromkeys(("blocked", "unchecked", "unmarked"), "skipped")


def junit_xml(result: Result) -> str:
    root = Element("testsuites", name=result.course)
    for assignment in outline(result.for_student()).assignments:
        counts = Counter(_OUTCOMES.get(task.result.status) for task in assignment.tasks)
        suite = SubElement(
            root,
            "testsuite",
            name=assignment.result.id,
            tests=str(len(assignment.tasks)),
            failures=str(counts["failure"]),
            errors=str(counts["error"]),
            skipped=str(counts["skipped"]),
        )
        for task in assignment.tasks:
            case = SubElement(suite, "testcase", classname=assignment.result.id, name=task.result.id)
            if task.place:
                case.set("file", task.place[0])
            outcome = _OUTCOMES.get(task.result.status)
            if outcome:
                message = f"{wording.STATUS[task.result.status]}: {wording.fraction(task.marks)}"
                SubElement(case, outcome, message=message).text = "\n".join([message, "", *feedback(task)])
    indent(root)
    return visible(f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n')
