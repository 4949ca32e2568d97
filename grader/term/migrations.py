"""All that knows how earlier versions stored a term.

- `take_over` reads a folder of version 0.1.0, whose times, roster and adjustments are only in its outputs.
- `upgrade` converts a database of format 1, in which a mark on a checked task was an addition to its score.
- `sheet_row` does the same for a row of a sheet of marks that was exported from one.
- `after_grading` finishes what has to wait until work has been read or graded again.
"""

import csv
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from msgspec import MsgspecError, Struct, json, msgpack
from msgspec.structs import replace

from grader.course.config import CourseConfig, TaskConfig
from grader.course.times import parse_time
from grader.errors import UsageError
from grader.files import digest
from grader.lms.entry import Person
from grader.lms.table import Verbatim, parse_number, table_file
from grader.report.summary import failure_groups
from grader.report.text import number
from grader.result import AssignmentResult, Provenance, Result
from grader.submission import Submission
from grader.term.folder import GRADES, STATE, UPLOAD, OutputFolder, report_name, result_name, source_name
from grader.term.gradebook import Gradebook, place_of, result_key
from grader.term.hand_ins import Inbox, files_digest, local
from grader.term.policy import checked_result, grades_of
from grader.term.records import FORMAT, Records, Store
from grader.term.schema import Basis, Decision, HandIn, Marking, Rubric, StoredRoster, Written
from grader.term.stored_results import stored_result
from grader.term.student_files import StudentFiles
from grader.term.students import Student
from grader.term.uploads import upload_folder

_LATE = re.compile(r"Handed in (.{16}), due (.{16})")
_PERSON = ["name", "id", "username", "email", "section"]
_SOURCE = "the adjustments of version 0.1.0"
_KEPT_CREDIT = "This keeps the credit for one small slip that it was given before the grader was upgraded."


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
    old = {}
    for path in paths:
        readable = _read(path)
        if readable:
            old[path.stem] = readable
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
    members = [[*(row[title] for title in _PERSON), s if s in old else ""] for s in rows for row in rows[s]]
    if any(
        row["status"] == "missing" or row["id"] or row["section"] for each in rows.values() for row in each
    ):
        cells = ([Verbatim(cell) for cell in row] for row in members if any(row[:4]))
        text = table_file([[*_PERSON, "folder"], *cells]).decode()
        records.rosters.append(StoredRoster(name=GRADES, text=text, assignments=latest))
    book = Gradebook(records, config)
    for student, result in results.items():
        if result is None:
            continue
        for decision in _decisions(result, config):
            for owner in book.directory.identify(student):
                counted = book.counted(owner, decision.assignment or "")
                records.decisions.append(
                    replace(decision, who=owner.who, work=counted.work if counted else "")
                )
    _remember_scores(folder, Gradebook(records, config))
    for id in records.hand_ins.all():
        _to_finish(records).put(id, _Unfinished())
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
    header = list(table.fieldnames or ())
    if not {"student", "status", *_PERSON} <= set(header):
        return rows, header
    for row in table:
        cells = {title: re.sub(r"^'(?=[=+@-])", "", cell) for title, cell in row.items() if title}
        rows[cells["student"]].append(cells)
    return rows, header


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
        judged = record.judged.get(assignment.id)
        if judged:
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
            task = _tasks(config).get((decision.assignment, each.task))
            if not each.points:
                kind = "comment"
            elif task and task.manual:
                kind = "mark"
            else:
                kind = "points"
            decisions.append(replace(decision, kind=kind, points=each.points or None, text=each.comment))
            continue
        times = _LATE.match(each.comment)
        due = dues.get(each.assignment or "")
        if times and due:
            extension = datetime.fromisoformat(times[2])
            if local(extension, config) > local(parse_time(due), config):
                decisions.append(replace(decision, kind="due", time=extension, named_no_assignment=True))
    return decisions


def _remember_scores(folder: OutputFolder, book: Gradebook) -> None:
    """So that the history says what the next run changes, and it replaces the old reports."""
    student_files = StudentFiles(folder, book.records, book.config, [], "")
    for student in book.directory.students:
        transcript = book.transcript(student)
        published = student_files.summarised(transcript, grades_of(transcript, book.config, book.records))
        names = [
            name(student.id, staff=staff) for name in (report_name, result_name) for staff in (False, True)
        ]
        published.files = dict.fromkeys(names, Written("", 0))
        book.records.published.put(student.id, published)


class _OldMarking(Struct):
    start: float | None = None  # the points before the items
    items: list[str] = []
    comment: str = ""
    is_shared: bool = False  # given to a whole group


class _OldDecision(Struct):
    marking: _OldMarking | None = None


class _OldCheck(Struct):
    status: str
    weight: float = 1.0
    withheld: bool = False


class _OldTask(Struct):
    id: str
    checks: list[_OldCheck] = []
    is_near_miss: bool = False
    mended_share: float = 1.0

    def scores(self, points: float, near_miss_share: float) -> tuple[float, float]:
        """What its checks earned, and what it was given."""
        passed = sum(check.weight for check in self.checks if check.status == "passed" and not check.withheld)
        earned = points * passed / (sum(check.weight for check in self.checks) or 1)
        least = near_miss_share * self.mended_share * points if self.is_near_miss else 0.0
        return round(earned, 2), round(max(earned, least), 2)


class _OldResult(Struct):
    tasks: list[_OldTask]


class _Unfinished(Struct):
    """A hand-in that version 0.1.0 stored, or one that had credit for a near miss."""

    software: str = ""  # that graded it
    credits: dict[str, float] = {}  # the share of each such task's points that it had


def upgrade(records: Records) -> None:
    """Each mark gives the score that it gave."""
    if records.format == FORMAT:
        return
    with records.transaction():
        if records.format < FORMAT:  # else another process was quicker
            book = Gradebook(records)
            _convert_marks(book)
            _convert_sheet_marks(book)
            _convert_results(Gradebook(records))
            _keep_out_of_groups(Gradebook(records))
            for (name,) in records.run("SELECT name FROM sqlite_master WHERE sql LIKE '%UPDATE edits %'"):
                records.run(f"DROP TRIGGER {name}")
            records.run("DROP TABLE edits")
            records.run(f"PRAGMA user_version = {FORMAT}")


def _tasks(config: CourseConfig) -> dict[tuple[str | None, str | None], TaskConfig]:
    return {(assignment.id, task.id): task for assignment in config.assignments for task in assignment.tasks}


def _old_tasks(records: Records, hand_in: HandIn | None) -> list[_OldTask]:
    result = Store(records, "results", _OldResult).get(result_key(hand_in)) if hand_in else None
    return result.tasks if result else []


def _old_score(book: Gradebook, counted: HandIn | None, task: TaskConfig) -> float:
    old = next((each for each in _old_tasks(book.records, counted) if each.id == task.id), None)
    return old.scores(task.points, book.config.near_miss_share)[1] if old else 0.0


def _added(checks: float, points: float | None, task: TaskConfig) -> float | None:
    return None if points is None else round(min(max(checks + points, 0.0), task.points), 6)


def _convert_marks(book: Gradebook) -> None:
    records, tasks = book.records, _tasks(book.config)
    markings = Store(records, "decisions", _OldDecision).all()
    in_force = {}
    for whose, decisions in book.decisions.items():
        for assignment in {decision.assignment for decision in decisions}:
            for each in book.in_force(whose, assignment):
                in_force[place_of(each), each.batch, *each.who] = whose
    for key, old in records.decisions.all().items():
        task, marking = tasks.get((old.assignment, old.task)), markings[key].marking
        student = in_force.get((place_of(old), old.batch, *old.who))
        if task and task.manual and old.kind in ("points", "mark"):
            _convert_manual_mark(book, key, old, marking, task)
        elif task and old.kind == "mark":
            counted = book.counted(student, old.assignment or "") if student else None
            checks = _old_score(book, counted, task) if counted else old.automatic or 0.0
            score = _added(checks, old.points, task)
            new = replace(old, points=score, automatic=checks, marking=Marking(score=score, comment=old.text))
            # A group's mark now lapses when other work counts. One that has outlived its work is their own.
            if marking and marking.is_shared and (counted is None or counted.work == old.work):
                new.kind = "group mark"
            records.decisions.put(key, new)
            if student and score is not None:
                _remember_mark(records, student, new, added=old.points)


def _convert_manual_mark(
    book: Gradebook, key: str, old: Decision, marking: _OldMarking | None, task: TaskConfig
) -> None:
    """Points in the adjustments were such a task's mark too, but withdrawing them left the page's alone."""
    records, new = book.records, replace(old, kind="mark")
    if marking:
        rubric = records.rubrics.get(f"{old.assignment}.{old.task}") or Rubric()
        follows_rubric = marking.items and marking.start == (0 if rubric.counts_up else task.points)
        score = None if follows_rubric else old.points
        new.marking = Marking(score=score, items=marking.items, comment=marking.comment)
    if old.kind == "points" and old.is_withdrawal:
        given = [each for s in book.directory.called(old.who) for each in book.in_force(s, new.assignment)]
        if not old.source or any(
            place_of(mark) == place_of(new) and mark.batch < old.batch for mark in given
        ):
            new.kind = "points"  # where it withdraws nothing
    records.decisions.put(key, new)


def _remember_mark(records: Records, student: Student, mark: Decision, added: float | None = None) -> None:
    """So that the history does not take a converted mark for a new one."""
    published = records.published.get(student.id)
    causes = published.causes.get(mark.assignment or "") if published else None
    if published and causes:
        if added in causes.adjustments:
            causes.adjustments.remove(added or 0.0)
        if mark.points != mark.automatic:
            causes.marks[mark.task or ""] = mark.points or 0.0
        records.published.put(student.id, published)


def _convert_sheet_marks(book: Gradebook) -> None:
    tasks = _tasks(book.config)
    for key, mark in book.records.sheet_marks.all().items():
        task, students = tasks.get((mark.assignment, mark.task)), book.directory.called(mark.who)
        if task and students and not task.manual:
            checks = _old_score(book, book.counted(students[0], mark.assignment), task)
            book.records.sheet_marks.put(key, replace(mark, points=_added(checks, mark.points, task)))


def _convert_results(book: Gradebook) -> None:
    """Near misses used to follow from an edit that was found, and now follow from the answers."""
    records, tasks, share = book.records, _tasks(book.config), book.config.near_miss_share
    counted = []
    for student in book.directory.students:
        for assignment in book.assignments:
            hand_in = book.counted(student, assignment.id)
            if hand_in:
                counted.append((student, hand_in))
    lesser: dict[str, set[str]] = defaultdict(set)  # tasks that had a part of the share, by result
    for student, hand_in in counted:
        credits = {}
        for old in _old_tasks(records, hand_in):
            task = tasks.get((hand_in.assignment, old.id))
            earned, score = old.scores(task.points, share) if task else (0.0, 0.0)
            if task and old.is_near_miss and old.mended_share < 1:  # no result can say that any more
                lesser[result_key(hand_in)].add(old.id)
                _keep_credit(book, student, hand_in, task, score, earned)
            elif task and score > earned:
                credits[old.id] = score / task.points
        if credits:
            software = book.stored_results[result_key(hand_in)].basis.software
            _to_finish(records).put(hand_in.id, _Unfinished(software, credits))
    for key, stored in book.stored_results.items():
        result = records.results.get(key)
        assert result
        records.stored_results.put(key, replace(stored, failure_groups=failure_groups(result)))
        if key in lesser:
            for each in result.tasks:
                each.is_near_miss &= each.id not in lesser[key]
            records.results.put(key, result)


def _keep_out_of_groups(book: Gradebook) -> None:
    """Clearing one member's mark used to take away the group's too. Such a member keeps the checks' score."""
    for student, decisions in book.decisions.items():
        last = {(d.assignment, d.task): d for d in decisions if d.kind in ("mark", "group mark")}
        for cleared in (d for d in last.values() if d.kind == "mark" and d.is_withdrawal):
            entry = book.entry(student, cleared.assignment or "")
            task = _tasks(book.config).get((cleared.assignment, cleared.task))
            if task and entry.counted and entry.mark_of(task.id):
                checks = _old_score(book, entry.counted, task)
                own = replace(cleared, points=checks, automatic=checks, marking=None, is_withdrawal=False)
                batch = book.records.decisions.next_number()
                book.records.decisions.append(replace(own, work=entry.counted.work, batch=batch))


def _keep_credit(
    book: Gradebook, student: Student, hand_in: HandIn, task: TaskConfig, score: float, checks: float
) -> None:
    """Unless staff have given a score, which they did with that credit in sight."""
    mark = book.entry(student, hand_in.assignment).mark_of(task.id)
    if score > checks and mark is None:
        kept = Decision(
            who=student.who,
            assignment=hand_in.assignment,
            task=task.id,
            kind="mark",
            points=score,
            text=_KEPT_CREDIT,
            work=hand_in.work,
            automatic=checks,
            out_of=task.points,
            batch=book.records.decisions.next_number(),
        )
        book.records.decisions.append(kept)
        _remember_mark(book.records, student, kept)


def _to_finish(records: Records) -> Store[_Unfinished]:
    """By the id of the hand-in."""
    records.run("CREATE TABLE IF NOT EXISTS to_finish (key TEXT PRIMARY KEY, value BLOB)")
    return Store(records, "to_finish", _Unfinished)


def after_grading(records: Records, config: CourseConfig) -> None:
    waiting = _to_finish(records).all()
    if not waiting:
        return
    with records.transaction():
        book = Gradebook(records, config)
        finished = set()
        for student in book.directory.students:
            for hand_in in (each for each in student.hand_ins if each.id in waiting):
                if waiting[hand_in.id].credits:
                    is_finished = _compare_credits(book, student, hand_in, waiting[hand_in.id])
                else:
                    is_finished = _replace_if_given_again(records, student, hand_in)
                if is_finished:
                    finished.add(hand_in.id)
        for id in finished:
            _to_finish(records).remove(id)


def _compare_credits(book: Gradebook, student: Student, hand_in: HandIn, before: _Unfinished) -> bool:
    """What the regrade has taken away becomes a mark. False until there has been one."""
    stored = book.stored_results.get(result_key(hand_in))
    if not stored or stored.basis.software == before.software or not stored.is_final:
        return False
    assignment = next(each for each in book.config.assignments if each.id == hand_in.assignment)
    if book.counted(student, assignment.id) == hand_in:
        for task in checked_result(hand_in, assignment, book.config, book.records).tasks:
            credit = round(before.credits.get(task.id, 0) * task.max_score, 2)
            _keep_credit(book, student, hand_in, assignment.task(task.id), credit, task.score)
    return True


def _replace_if_given_again(records: Records, student: Student, old: HandIn) -> bool:
    """Version 0.1.0 kept neither all the files nor the download's name, so it was taken for other work."""
    for new in student.hand_ins:
        if new.source and (new.assignment, new.owner) == (old.assignment, old.owner):
            program = Submission(student="", files=records.files.get(new.files) or {}).program
            if old.work == (new.work if old.is_whole else files_digest(program)):
                records.hand_ins.remove(new.id)
                records.hand_ins.put(
                    old.id, replace(new, id=old.id, submitted=new.submitted or old.submitted)
                )
                return True
    return False


def sheet_row(
    cells: dict[str, str],
    task: TaskConfig,
    checks: float,
    marks: Sequence[Decision],
    stamp: Callable[[float | None, str], str],
) -> dict[str, str]:
    """As it would be exported now. The answer has had `marks`, and `checks` is what the checks give."""
    if task.manual or not cells["version"] or cells["version"].startswith("v"):
        return cells
    alias, work, *stamps = cells["version"].split(".")
    known = {}
    for mark in marks:
        known[stamp(None if mark.points is None else mark.points - (mark.automatic or 0), mark.text)] = mark
    seen = known.get(stamps[-1])
    added = parse_number(cells["points"])
    score = _added((seen.automatic or 0.0) if seen else checks, added, task)
    new = stamp(score, cells["comment"])
    is_edited = stamp(added, cells["comment"]) != stamps[-1]
    if not is_edited and any(m.kind == "group mark" and stamp(m.points, m.text) == new for m in marks):
        return cells | {"points": "", "comment": "", "version": ""}  # it holds no mark of their own
    renamed = {old: stamp(m.points, m.text) if m.kind == "mark" else stamps[0] for old, m in known.items()}
    if not is_edited:
        renamed[stamps[-1]] = new
    version = ".".join([alias, work, *(renamed.get(each, each) for each in stamps)])
    return cells | {"points": cells["points"] if score is None else number(score), "version": version}
