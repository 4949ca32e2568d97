"""Adding to a term what Canvas holds of one assignment: a download, and an export of grades as its roster."""

import csv
import io
import re
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from grader.canvas.client import Client
from grader.canvas.connection import CanvasRefusal
from grader.canvas.links import key_of
from grader.canvas.objects import EXCUSED, Assignment, Attachment, CanvasSubmission, Named, User
from grader.course.config import CourseConfig
from grader.course.location import Course
from grader.course.times import parse_time
from grader.errors import UsageError
from grader.files import write_whole
from grader.intake import limits
from grader.intake.tree import File, printable
from grader.lms.entry import Download, DownloadItem, Entry, Person, with_attempts
from grader.progress import track
from grader.term.folder import STATE
from grader.term.hand_ins import local
from grader.term.inputs import RunInputs
from grader.term.schema import CanvasLink
from grader.term.term import Term


@dataclass
class SharedAttempt:
    """One attempt, with all who handed it in together."""

    owner: str
    submitted: datetime
    attachments: list[Attachment]
    users: list[User] = field(default_factory=list)

    @property
    def serial(self) -> int:
        return max((attachment.id % 10**18 for attachment in self.attachments), default=0)

    @property
    def people(self) -> list[Person]:
        return [Person(printable(u.sortable_name or u.name), {"canvas": str(u.id)}) for u in self.users]


def shared_attempts(
    students: Iterable[tuple[User, CanvasSubmission]], groups: dict[int, Named]
) -> list[SharedAttempt]:
    """`groups` are those that share a grade, by student."""
    attempts: dict[object, SharedAttempt] = {}
    for user, submission in sorted(students, key=lambda pair: pair[0].id):
        named = groups.get(user.id) or Named(user.id, user.sortable_name or user.name)
        owner = re.sub(r"\W", "", printable(named.name).lower()) + f"_{named.id}"
        repeats: Counter[object] = Counter()  # the same upload can be handed in again
        for attempt in submission.attempts:
            assert attempt.submitted_at
            attachments = attempt.attachments or []
            files = frozenset(attachment.id for attachment in attachments)
            repeats[files] += 1
            blank = SharedAttempt(owner, attempt.submitted_at, attachments)
            attempts.setdefault((owner, files, repeats[files]), blank).users.append(user)
    return list(attempts.values())


@dataclass
class Fetcher:
    client: Client
    config: CourseConfig
    folder: Path  # keeps the files until they are in the term, so that a pull can resume
    unfetched: list[SharedAttempt] = field(default_factory=list)

    def entry(self, shared: SharedAttempt) -> Entry:
        blank = Entry(
            student=shared.owner,
            owner=shared.owner,
            people=shared.people,
            submitted=shared.submitted,
            serial=shared.serial,
            modules=[assignment.id for assignment in self.config.assignments],
            defines=self.config.targets,
        )
        item = DownloadItem(origin=File("", 0, b""), owner=shared.owner, people=shared.people, is_work=False)
        items = []
        for attachment in shared.attachments:
            name = re.sub(r'[/\\:*?"<>|]+', "_", printable(attachment.display_name))
            try:
                file = self._file(attachment, f"canvas_{shared.users[0].id}_{attachment.id}_{name}")
            except CanvasRefusal as refusal:
                self.unfetched.append(shared)
                blank.refusal = f"{name} could not be fetched. {refusal} Pull again, or ask for the file."
                return blank
            items.append(DownloadItem(origin=file, owner=shared.owner, people=shared.people, inner_name=name))
        entry = with_attempts(blank, items or [item], are_copies=False)
        entry.submitted, entry.serial = shared.submitted, shared.serial
        return entry

    def _file(self, attachment: Attachment, name: str) -> File:
        if attachment.size and attachment.size > limits.ARCHIVE_BYTES:
            return File(name, attachment.size, b"")  # never read: its size is refused first
        path = self.folder / str(attachment.id)
        if not path.exists():
            if not attachment.url:
                raise CanvasRefusal("Canvas gives no address for it.", 404)
            content = self.client.download(attachment.url)
            if attachment.size not in (None, len(content)):  # such as a login page
                raise CanvasRefusal(
                    f"Canvas sent {len(content):,} bytes in place of {attachment.size:,}.", 200
                )
            write_whole(path, content)
        return File(name, path.stat().st_size, path)


@dataclass
class Pulled:
    title: str
    students: int
    new_attempts: int
    warnings: list[str]


def pull(term: Term, course: Course, client: Client, link: CanvasLink) -> Pulled:
    """`course` holds the link's assignments. All is stored, or on an error nothing."""
    assignment, records = client.assignment, term.records
    title = printable(assignment.name)
    if assignment.anonymize_students:
        raise UsageError(f'{title} is graded anonymously. Use "Download Submissions" and `grader grade`.')
    submissions = client.submissions("submission_history")
    students = [(user, submissions[user.id]) for user in client.students() if user.id in submissions]
    if not students:
        raise UsageError(f"{title} is assigned to no student. Publish it in Canvas.")
    attempts = shared_attempts(students, client.groups if assignment.shares_grades else {})
    new = _not_yet_held(attempts, term, link)
    fetcher = Fetcher(client, course.config, term.folder.root / STATE / f"canvas-{link.course}-{link.id}")
    entries = [fetcher.entry(shared) for shared in track(new, len(new), "Fetching")]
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
        latest = {
            user.id: shared for shared in sorted(attempts, key=lambda w: w.submitted) for user in shared.users
        }
        unfetched = [user for user, shared in latest.items() if shared in fetcher.unfetched]
        records.canvas_links.put(key_of(link), replace(link, versions=versions, unfetched=unfetched))
    shutil.rmtree(fetcher.folder)
    return Pulled(title, len(students), len(new), list(_about_deadlines(course, assignment)))


def _not_yet_held(attempts: list[SharedAttempt], term: Term, link: CanvasLink) -> list[SharedAttempt]:
    """A refused attempt is fetched again, as its files may have been out of reach."""
    held = {
        (h.owner, h.serial, h.submitted, str(h.people))
        for h in term.records.hand_ins.all().values()
        if h.assignment in link.assignments and not (h.refusal and h.serial)
    }
    return [w for w in attempts if (w.owner, w.serial, w.submitted, str(w.people)) not in held]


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
