"""Adding hand-ins to the records, putting one student's in order, and which files are an assignment's."""

import contextlib
import math
import re
import traceback
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from grader.course.config import AssignmentConfig, CourseConfig
from grader.course.location import Course
from grader.course.template import templates
from grader.errors import UsageError
from grader.files import digest
from grader.intake.limits import Refused
from grader.lms.entry import Download, Entry
from grader.source.dependencies import reachable
from grader.source.imports import imports_in
from grader.source.scan import decode
from grader.submission import Submission, is_document
from grader.term.records import Records
from grader.term.schema import HandIn

_WORD = re.compile(rb"[\w\x80-\xff]+")
_MAY_LOAD_ANY_FILE = {b"importlib", b"__import__", b"exec", b"runpy", b"pkgutil"}


def local(time: datetime, config: CourseConfig) -> datetime:
    zone = ZoneInfo(config.time_zone) if config.time_zone else None
    return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)


def in_order(hand_ins: Sequence[HandIn], config: CourseConfig) -> list[HandIn]:
    """Oldest first, from the order of arrival. One with no time is later than all that arrived before."""
    if len(hand_ins) < 2:
        return list(hand_ins)
    keys, latest = {}, (0.0, 0)
    for hand_in in hand_ins:
        time = local(hand_in.submitted, config).timestamp() if hand_in.submitted else latest[0]
        # Files that were mended keep the place of their refused upload, even if its last file was taken out.
        mended = [h.serial for h in hand_ins if h.refusal and set(h.origins) & set(hand_in.origins)]
        keys[hand_in.id] = time, max([hand_in.serial, *mended]) or latest[1]
        latest = max(latest, keys[hand_in.id])
    return sorted(hand_ins, key=lambda hand_in: keys[hand_in.id])


def new_id(*parts: str) -> str:
    return f"h{digest(parts)[:10]}"  # no spreadsheet takes this for a number


def files_digest(files: dict[str, bytes]) -> str:
    return Submission(student="", files=files).digest


def templates_of(course: Course) -> dict[str, bytes]:
    """Students often hand in their whole kit, with the other weeks' files as they came."""
    blank: dict[str, bytes] = {}
    if len(course.assignments) == 1:
        return blank
    for assignment in course.assignments:
        with contextlib.suppress(UsageError):
            blank |= {file: text.encode() for file, text in templates(course, assignment).items()}
    return blank


class Arrivals:
    """The number of the download that first brought each assignment, and each program for it.

    They tell which assignments a download is for: students often hand in other weeks' files with this week's.
    """

    def __init__(self, held: Iterable[HandIn]) -> None:
        self._assignments: dict[str, float] = {}
        self._programs: dict[tuple[str, str], float] = {}
        for hand_in in sorted((h for h in held if h.has_work), key=_number):
            self._programs.setdefault((hand_in.assignment, hand_in.code), _number(hand_in))
            if not hand_in.came_along:
                self._assignments.setdefault(hand_in.assignment, _number(hand_in))

    def is_new(self, draft: HandIn) -> bool:
        return draft.has_work and (draft.assignment, draft.code) not in self._programs

    def without_earlier_weeks(self, assignments: Sequence[str], drafts: Sequence[HandIn]) -> list[str]:
        """Leaves out one whose programs were mostly here before the newest of the assignments began."""
        newest = max((self._assignments.get(id, math.inf) for id in assignments), default=0)

        def is_earlier(id: str) -> bool:
            firsts = [
                self._programs.get((id, d.code), math.inf)
                for d in drafts
                if d.assignment == id and d.has_work
            ]
            were_here = sum(first < newest for first in firsts)
            return self._assignments.get(id, math.inf) < newest and 2 * were_here >= len(firsts)

        return [id for id in assignments if not is_earlier(id)]


def _number(hand_in: HandIn) -> int:
    return int(hand_in.download or 0)


class Inbox:
    """Takes hand-ins into the records. One that is there already keeps its place, so it undoes nothing."""

    def __init__(self, records: Records, config: CourseConfig, templates: Mapping[str, bytes]) -> None:
        self.records, self.config = records, config
        self._templates = {file: _bare(template) for file, template in templates.items()}
        self._known: dict[tuple[str, str], dict[str, HandIn]] = defaultdict(dict)  # each by its id
        for hand_in in records.hand_ins.all().values():
            self._known[hand_in.assignment, hand_in.owner][hand_in.id] = hand_in
        self.seen: set[str] = set()  # the ids of all that were given, new or not

    def add_download(
        self, download: Download, source: str, chosen: Sequence[AssignmentConfig], *, are_named: bool
    ) -> list[str]:
        """Returns the assignments that it is for: those that were named, or that most of it holds."""
        number = str(self.records.hand_ins.next_number())
        may_be_documents = are_named or len(chosen) == 1
        drafts: list[HandIn] = []
        for entry in download.entries:
            for attempt in (*entry.earlier, entry):
                drafts += self.read(attempt, chosen, may_be_documents=may_be_documents)
        size = len(download.entries)
        drafts = [
            replace(draft, layout=download.layout, download=number, source=source, download_size=size)
            for draft in drafts
        ]
        worked_on = {(draft.assignment, draft.owner) for draft in drafts if draft.has_work}
        held = Counter(assignment for assignment, _ in worked_on)
        enough = min(len(download.entries) / 2, max(held.values(), default=0))
        purpose = [a.id for a in chosen if are_named or held[a.id] >= enough]
        if not held and not are_named and len(chosen) > 1 and self._known:
            raise UsageError(
                f"Nothing in {source} shows which assignment it is for. Name it with --assignment."
            )
        arrivals = Arrivals(hand_in for known in self._known.values() for hand_in in known.values())
        if not are_named:
            purpose = arrivals.without_earlier_weeks(purpose, drafts)
        senders = {draft.owner for draft in drafts if draft.assignment in purpose and arrivals.is_new(draft)}
        returning = self._returning([draft for draft in drafts if draft.assignment in purpose])
        for draft in drafts:
            if (draft.assignment, draft.owner) in returning:
                self._add(replace(draft, id=new_id(draft.assignment, draft.owner, draft.work, number)))
            elif draft.assignment in purpose:
                self.keep(draft)
            elif draft.has_work:
                self.keep(replace(draft, came_along=draft.owner in senders), is_wanted=False)
        return purpose

    def read(
        self, entry: Entry, chosen: Sequence[AssignmentConfig], *, may_be_documents: bool
    ) -> list[HandIn]:
        blank = HandIn(
            id="",
            assignment="",
            owner=entry.owner,
            people=entry.people,
            origins=entry.origins,
            submitted=entry.submitted,
            serial=entry.serial,
            late=entry.late,
            doubts=tuple(entry.doubts),
        )
        try:
            return self.with_files(blank, entry.load(), chosen, may_be_documents=may_be_documents)
        except Refused as refusal:
            reason = str(refusal)
        except (UsageError, OSError):
            raise
        except Exception as error:  # one student's files must not stop the class
            cause = traceback.format_exception_only(error)[-1].strip()
            reason = f"The grader failed to read this work ({cause!a}). Please report that."
        return [replace(blank, assignment=a.id, refusal=reason, work=digest([reason])) for a in chosen]

    def with_files(
        self,
        blank: HandIn,
        submission: Submission,
        chosen: Sequence[AssignmentConfig],
        *,
        may_be_documents: bool,
    ) -> list[HandIn]:
        files, drafts = submission.files, []
        key = submission.digest
        self.records.files.put(key, files)
        for assignment in chosen:
            code = code_of(files, assignment, self.config)
            is_marked = any(task.manual for task in assignment.tasks)
            documents = documents_of(files, assignment, self.config) if is_marked else {}
            is_written = any(
                _bare(code[file]) != self._templates.get(file)
                for file in assignment.task_files
                if file in code
            )
            elsewhere = _modules(self.config) - code.keys()
            drafts.append(
                replace(
                    blank,
                    assignment=assignment.id,
                    files=key,
                    code=files_digest(code),
                    work=files_digest(code | documents),
                    has_work=is_written or (may_be_documents and bool(documents)),
                    notes=tuple(note for note in submission.notes if not code or note.file not in elsewhere),
                )
            )
        return drafts

    def keep(self, new: HandIn, *, is_wanted: bool = True) -> HandIn:
        """`is_wanted` if its download is for its assignment."""
        old = self._same_as(new)
        if old is None:
            parts = [new.assignment, new.owner, new.work, str(new.submitted), str(new.serial), _ids(new)]
            return self._add(replace(new, id=new_id(*parts)))
        new = replace(new, id=old.id, submitted=new.submitted or old.submitted)
        new.came_along = old.came_along and not is_wanted
        new.download, new.source, new.download_size = old.download, old.source, old.download_size
        return self._add(new)

    def _add(self, hand_in: HandIn) -> HandIn:
        self._known[hand_in.assignment, hand_in.owner][hand_in.id] = hand_in
        self.seen.add(hand_in.id)
        self.records.hand_ins.put(hand_in.id, hand_in)
        return hand_in

    def _same_as(self, new: HandIn) -> HandIn | None:
        for old in reversed(self._known[new.assignment, new.owner].values()):
            if old.work == new.work and _ids(old) == _ids(new):
                minutes = {
                    local(h.submitted, self.config).timestamp() // 60 for h in (old, new) if h.submitted
                }
                serials = {old.serial, new.serial} - {0}
                if len(minutes) < 2 and len(serials) < 2:
                    return old
        return None

    def _returning(self, drafts: Sequence[HandIn]) -> set[tuple[str, str]]:
        """The assignments and owners of those who have gone back to earlier files, where no time shows it.

        That has to be told from an old download, which undoes nothing, and from one that merely lacks work
        that came in on its own.
        """
        sources = {hand_in.source for known in self._known.values() for hand_in in known.values()}
        returning, brings_new_work = set(), False
        for draft in drafts:
            old = self._same_as(draft)
            brings_new_work |= old is None
            if old is None or draft.submitted or draft.serial or not draft.has_work:
                continue
            latest = in_order(list(self._known[draft.assignment, draft.owner].values()), self.config)[-1]
            is_other_download = draft.source not in sources or draft.source == latest.source
            is_of_one_kind = 2 * latest.download_size >= draft.download_size
            if latest.work != draft.work and not latest.submitted and is_other_download and is_of_one_kind:
                returning.add((draft.assignment, draft.owner))
        return returning if brings_new_work or len(returning) == 1 else set()


def _bare(source: bytes) -> list[bytes]:
    return [line for line in map(bytes.strip, source.splitlines()) if line and not line.startswith(b"#")]


def _ids(hand_in: HandIn) -> str:
    """Of a group's members, which may change while its name stays."""
    return str([sorted(person.ids.items()) for person in hand_in.people]) if hand_in.people[1:] else ""


def code_of(files: dict[str, bytes], assignment: AssignmentConfig, config: CourseConfig) -> dict[str, bytes]:
    """Its modules, the Python files that these could reach, and all data.

    So a change to another assignment's file leaves its result alone.
    """
    own = [file for file in assignment.task_files if file in files]
    if not own:
        return {}
    sources = [name for name in files if name.endswith(".py")]
    modules = _modules(config)
    # In a package, a relative import or a given module can lead to any file.
    is_package = any(task.module for task in assignment.tasks)
    others = [name for name in sources if name not in own]

    def may_load(file: str) -> list[str]:
        words = set(_WORD.findall(files[file])) if others else set()
        if words & _MAY_LOAD_ANY_FILE:
            return others
        found = [name for name in others if is_package or _first(name).encode() in words]
        if modules.intersection(found):  # the text of one assignment may well mention another
            imports = imports_in(decode(files[file]))
            found = [name for name in found if name not in modules or _first(name) in imports]
        return found

    data = [name for name in files if not (is_document(name) or name.endswith(".py"))]
    return {name: files[name] for name in (*data, *reachable(own, may_load))}


def documents_of(
    files: dict[str, bytes], assignment: AssignmentConfig, config: CourseConfig
) -> dict[str, bytes]:
    modules = _modules(config) - set(assignment.task_files)
    others = {file.removesuffix(".py") + ".ipynb" for file in modules}
    return {name: data for name, data in files.items() if is_document(name) and name not in others}


def _modules(config: CourseConfig) -> set[str]:
    return {file for assignment in config.assignments for file in assignment.task_files}


def _first(name: str) -> str:
    return PurePosixPath(name).parts[0].removesuffix(".py")
