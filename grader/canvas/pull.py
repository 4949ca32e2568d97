"""Adding to a term what Canvas holds of one assignment: a download, and an export of grades as its roster."""

import csv
import io
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from grader.canvas.attempts import Fetcher, SharedAttempt, works_of
from grader.canvas.client import Client
from grader.canvas.links import key_of
from grader.canvas.objects import EXCUSED, Assignment, CanvasSubmission, User
from grader.course.location import Course
from grader.course.times import parse_time
from grader.errors import UsageError
from grader.files import write_whole
from grader.intake.tree import printable
from grader.lms.entry import Download
from grader.term.folder import STATE
from grader.term.hand_ins import local
from grader.term.inputs import RunInputs
from grader.term.schema import CanvasLink
from grader.term.term import Term

Track = Callable[[list[SharedAttempt], int, str], Iterator[SharedAttempt]]


@dataclass
class Pulled:
    title: str
    students: int
    new_attempts: int
    warnings: list[str]


def pull(term: Term, course: Course, client: Client, link: CanvasLink, track: Track) -> Pulled:
    """`course` holds the link's assignments. All is stored, or on an error nothing."""
    assignment, records = client.assignment, term.records
    title = printable(assignment.name)
    if assignment.anonymize_students:
        raise UsageError(f'{title} is graded anonymously. Use "Download Submissions" and `grader grade`.')
    submissions = client.submissions("submission_history")
    students = [(user, submissions[user.id]) for user in client.students() if user.id in submissions]
    if not students:
        raise UsageError(f"{title} is assigned to no student. Publish it in Canvas.")
    works = works_of(students, client.groups if assignment.shares_grades else {})
    new = _not_yet_held(works, term, link)
    fetcher = Fetcher(client, course.config, term.folder.root / STATE / f"canvas-{link.course}-{link.id}")
    entries = [fetcher.entry(work) for work in track(new, len(new), "Fetching")]
    roster, text = fetcher.folder / "canvas-pull.csv", _export(client, course, students)
    write_whole(roster, text)
    inputs = RunInputs(course=course, roster=roster, column=str(link.id), are_named=True)
    inputs.reveal = set(link.assignments) <= set(records.settings.revealed)  # reports stay as they are
    inputs.downloads = {f"Canvas: {title}": Download("canvas", entries, [])}
    with records.transaction():
        for key, old in records.rosters.all().items():
            if old.text == text:  # it has to be the latest again, as when an extension is taken back
                records.rosters.remove(key)
        before, linked = records.hand_ins.all(), records.canvas_links.get(key_of(link))
        inputs.add_to(term)
        added = [h for id, h in records.hand_ins.all().items() if id not in before and not h.refusal]
        if not (linked and linked.id == link.id) and added[1:] and not any(h.has_work for h in added):
            names = " or ".join(file for each in course.assignments for file in each.task_files)
            raise UsageError(f"No hand-in of {title} holds {names}. Check --from and --assignment.")
        versions = {user.id: submission.version(assignment) for user, submission in students}
        latest = {user.id: work for work in sorted(works, key=lambda w: w.submitted) for user in work.users}
        unfetched = [user for user, work in latest.items() if work in fetcher.unfetched]
        records.canvas_links.put(key_of(link), replace(link, versions=versions, unfetched=unfetched))
    shutil.rmtree(fetcher.folder)
    return Pulled(title, len(students), len(new), list(_about_deadlines(course, assignment)))


def _not_yet_held(works: list[SharedAttempt], term: Term, link: CanvasLink) -> list[SharedAttempt]:
    """A refused attempt is fetched again, as its files may have been out of reach."""
    held = {
        (h.owner, h.serial, h.submitted, str(h.people))
        for h in term.records.hand_ins.all().values()
        if h.assignment in link.assignments and not (h.refusal and h.serial)
    }
    return [w for w in works if (w.owner, w.serial, w.submitted, str(w.people)) not in held]


def _export(client: Client, course: Course, students: Sequence[tuple[User, CanvasSubmission]]) -> str:
    """As Canvas exports its gradebook, with each student's group and deadline."""
    assignment, text = client.assignment, io.StringIO()
    sections = {section.id: section.name for section in client.sections()}
    # For those with no deadline in Canvas, as an empty cell would leave an earlier pull's in force.
    ours = min((local(parse_time(a.due), course.config) for a in course.assignments if a.due), default=None)
    titles = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Group", "Due in Canvas"]
    writer = csv.writer(text)
    writer.writerow([*titles, f"{printable(assignment.name)} ({assignment.id})"])
    writer.writerow(["Points Possible", *[""] * len(titles[1:]), assignment.points_possible])
    for user, submission in students:
        names = {sections.get(each.course_section_id or 0, "") for each in user.enrollments} - {""}
        group, due = client.groups.get(user.id), submission.deadline(assignment) or ours
        who = [user.sortable_name or user.name, user.id, user.sis_user_id, user.login_id]
        where = [" and ".join(sorted(names)), group and group.name]
        writer.writerow([*who, *where, due and due.isoformat(), EXCUSED if submission.excused else ""])
    return text.getvalue()


def _about_deadlines(course: Course, assignment: Assignment) -> Iterator[str]:
    if not assignment.due_at:
        return
    theirs = local(assignment.due_at, course.config).replace(second=0, microsecond=0)
    for each in course.assignments:
        ours = local(parse_time(each.due), course.config) if each.due else None
        if not ours and course.config.late:
            yield f"{each.id} has no `due` in assignments.yaml, so its late policy does not apply."
        elif ours and ours.replace(second=0) != theirs:
            yield (
                f"{each.id} is due {ours:%Y-%m-%d %H:%M} in assignments.yaml and {theirs:%Y-%m-%d %H:%M} "
                "in Canvas. The later counts."
            )
