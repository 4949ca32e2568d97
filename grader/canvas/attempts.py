"""Canvas's attempts as the entries of a download, named as in the zip that Canvas makes."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.canvas.client import Client
from grader.canvas.connection import CanvasRefusal
from grader.canvas.objects import Attachment, CanvasSubmission, Named, User
from grader.course.config import CourseConfig
from grader.files import write_whole
from grader.intake import limits
from grader.intake.tree import File, printable
from grader.lms.entry import DownloadItem, Entry, Person, with_attempts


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


def works_of(
    students: Iterable[tuple[User, CanvasSubmission]], groups: dict[int, Named]
) -> list[SharedAttempt]:
    """`groups` are those that share a grade, by student."""
    works: dict[object, SharedAttempt] = {}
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
            works.setdefault((owner, files, repeats[files]), blank).users.append(user)
    return list(works.values())


@dataclass
class Fetcher:
    client: Client
    config: CourseConfig
    folder: Path  # keeps the files until they are in the term, so that a pull can resume
    unfetched: list[SharedAttempt] = field(default_factory=list)

    def entry(self, work: SharedAttempt) -> Entry:
        blank = Entry(
            student=work.owner,
            owner=work.owner,
            people=work.people,
            submitted=work.submitted,
            serial=work.serial,
            modules=[assignment.id for assignment in self.config.assignments],
            defines=self.config.targets,
        )
        item = DownloadItem(origin=File("", 0, b""), owner=work.owner, people=work.people, is_work=False)
        items = []
        for attachment in work.attachments:
            name = re.sub(r'[/\\:*?"<>|]+', "_", printable(attachment.display_name))
            try:
                file = self._file(attachment, f"canvas_{work.users[0].id}_{attachment.id}_{name}")
            except CanvasRefusal as refusal:
                self.unfetched.append(work)
                blank.refusal = f"{name} could not be fetched. {refusal} Pull again, or ask for the file."
                return blank
            items.append(DownloadItem(origin=file, owner=work.owner, people=work.people, inner_name=name))
        entry = with_attempts(blank, items or [item], are_copies=False)
        entry.submitted, entry.serial = work.submitted, work.serial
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
