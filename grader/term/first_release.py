"""Taking over a folder of version 0.1.0, whose times, roster and adjustments are only in its outputs."""

import csv
import re
import shutil
from collections import defaultdict
from datetime import datetime
from pathlib import Path

from msgspec import MsgspecError, Struct, json, msgpack
from msgspec.structs import replace

from grader.course.config import CourseConfig
from grader.course.times import parse_time
from grader.errors import UsageError
from grader.files import digest
from grader.lms.entry import Person
from grader.lms.table import Verbatim, table_file
from grader.result import AssignmentResult, Provenance, Result
from grader.submission import Submission
from grader.term.facts import Basis, Decision, HandIn, StoredRoster, Written
from grader.term.folder import GRADES, STATE, UPLOAD, OutputFolder, report_name, result_name, source_name
from grader.term.gradebook import Gradebook, result_key
from grader.term.hand_ins import Inbox, local
from grader.term.policy import grades_of
from grader.term.records import Records
from grader.term.stored_results import stored_result
from grader.term.uploads import upload_folder
from grader.term.views import Publisher

_LATE = re.compile(r"Handed in (.{16}), due (.{16})")
_PERSON = ["name", "id", "username", "email", "section"]
_SOURCE = "the adjustments of version 0.1.0"


class _Judged(Struct):
    basis: dict[str, str]
    result: AssignmentResult
    confinement: list[str]


class _Row(Struct):
    state: str
    reason: str = ""


class _Standing(Struct):
    row: _Row


class _Record(Struct):
    judged: dict[str, _Judged] = {}
    sources: list[str] = []
    standing: _Standing | None = None


def take_over(folder: OutputFolder, records: Records, config: CourseConfig) -> None:
    """Does nothing to any other folder. The old files are only read, or copied."""
    paths = sorted((folder.root / STATE / "students").glob("*.record"))
    old = {path.stem: record for path in paths if (record := _read(path))}
    if not old:
        return
    if not {id for record in old.values() for id in record.judged} & {a.id for a in config.assignments}:
        raise UsageError(f"{folder.root} holds the grades of another course. Choose another --out.")
    rows, header = _grades(folder.root / GRADES)
    latest = [a.id for a in config.assignments if a.id in header]
    results = {student: _result(folder, student) for student in old}
    inbox = Inbox(records, config, {})
    for student, record in old.items():
        people = [_person(row) for row in rows[student]] or [Person()]
        blank = HandIn(id="", assignment="", owner=student, people=people, late=False)
        _add_hand_ins(inbox, folder, blank, record, results[student], latest)
    members = [[*(row[title] for title in _PERSON), s * (s in old)] for s in rows for row in rows[s]]
    if any(
        row["status"] == "missing" or row["id"] or row["section"] for each in rows.values() for row in each
    ):
        cells = ([Verbatim(cell) for cell in row] for row in members if any(row[:4]))
        text = table_file([[*_PERSON, "folder"], *cells]).decode()
        records.rosters.append(StoredRoster(name=GRADES, text=text, assignments=latest))
    book = Gradebook(records, config)
    for student, result in results.items():
        for decision in _decisions(result, config) if result else ():
            for owner in book.directory.identify(student):
                counted = book.counted(owner, decision.assignment or "")
                records.decisions.append(
                    replace(decision, who=owner.who, work=counted.work if counted else "")
                )
    _remember_scores(folder, Gradebook(records, config))
    with records.changing_settings() as settings:
        settings.latest = latest
        # These stay as they are, since the exports that they were made from are gone.
        for path in (path for path in (folder.root / UPLOAD).glob("*.*") if latest):
            (folder.root / upload_folder(latest)).mkdir(exist_ok=True)
            shutil.copy(path, folder.root / upload_folder(latest))


def _read(path: Path) -> _Record | None:
    try:
        return msgpack.decode(path.read_bytes(), type=_Record)
    except MsgspecError:
        return None


def _result(folder: OutputFolder, student: str) -> Result | None:
    for staff in (True, False):
        try:
            return json.decode((folder.root / result_name(student, staff=staff)).read_bytes(), type=Result)
        except (FileNotFoundError, MsgspecError):
            continue
    return None


def _grades(path: Path) -> tuple[dict[str, list[dict[str, str]]], list[str]]:
    rows: dict[str, list[dict[str, str]]] = defaultdict(list)
    table = csv.DictReader(path.read_text("utf-8-sig").splitlines() if path.exists() else [], restval="")
    for row in table if {"student", "status", *_PERSON} <= set(table.fieldnames or ()) else ():
        cells = {title: re.sub(r"^'(?=[=+@-])", "", cell) for title, cell in row.items() if title}
        rows[cells["student"]].append(cells)
    return rows, list(table.fieldnames or ())


def _person(row: dict[str, str]) -> Person:
    return Person(row["name"] or None, {kind: row[kind] for kind in ("id", "username", "email") if row[kind]})


def _add_hand_ins(
    inbox: Inbox,
    folder: OutputFolder,
    blank: HandIn,
    record: _Record,
    result: Result | None,
    latest: list[str],
) -> None:
    paths = {name: folder.root / source_name(blank.owner, name) for name in record.sources}
    files = {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
    submission = Submission(student="", files=files, notes=result.notes if result else [])
    provenance = (result.provenance if result else None) or Provenance()
    times = (
        {a.assignment: _LATE.match(a.comment) for a in result.adjustments if a.kind == "late"}
        if result
        else {}
    )
    for assignment in inbox.config.assignments:
        if judged := record.judged.get(assignment.id):
            (hand_in,) = inbox.with_files(blank, submission, [assignment], may_be_documents=False)
            stored = stored_result(judged.result, {assignment.id: Basis(software="0.1.0")}, provenance)
            if judged.basis["files"] != submission.digest:  # data was not kept, nor an earlier week's code
                hand_in.is_whole, hand_in.code = False, judged.basis["files"]
                hand_in.work = hand_in.code
            time = times.get(assignment.id)
            hand_in.submitted = datetime.fromisoformat(time[1]) if time else None
            hand_in = inbox.keep(replace(hand_in, has_work=stored.is_attempted))
            inbox.records.stored_results.put(
                result_key(hand_in), replace(stored, confinement=judged.confinement)
            )
            inbox.records.results.put(result_key(hand_in), judged.result)
        if record.standing and record.standing.row.state == "refused" and assignment.id in latest:
            reason = record.standing.row.reason
            inbox.keep(replace(blank, assignment=assignment.id, refusal=reason, work=digest([reason])))


def _decisions(result: Result, config: CourseConfig) -> list[Decision]:
    decisions, dues = [], {assignment.id: assignment.due for assignment in config.assignments}
    only = result.assignments[0].id if len(result.assignments) == 1 else None
    for each in result.adjustments:
        decision = Decision(
            who=[], assignment=each.assignment or only, task=each.task, kind="comment", source=_SOURCE
        )
        decision.named_no_assignment = each.assignment is None
        if each.kind == "manual":
            kind = "points" if each.points else "comment"
            decisions.append(replace(decision, kind=kind, points=each.points or None, text=each.comment))
        elif (times := _LATE.match(each.comment)) and (due := dues.get(each.assignment or "")):
            extension = datetime.fromisoformat(times[2])
            if local(extension, config) > local(parse_time(due), config):
                decisions.append(replace(decision, kind="due", time=extension, named_no_assignment=True))
    return decisions


def _remember_scores(folder: OutputFolder, book: Gradebook) -> None:
    """So that the history says what the next run changes, and it replaces the old reports."""
    publisher = Publisher(folder, book.records, book.config, [], "")
    for student in book.directory.students:
        account = book.account(student)
        published = publisher.standing(account, grades_of(account, book.config, book.records))
        names = [
            name(student.id, staff=staff) for name in (report_name, result_name) for staff in (False, True)
        ]
        published.files = dict.fromkeys(names, Written("", 0))
        book.records.published.put(student.id, published)
