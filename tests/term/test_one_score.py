"""Random terms: each task and total has one value wherever it is shown, and the parts add up."""

import contextlib
import csv
import io
import json
import random
import re

import pytest

from tests.lms.classes import ESSAY, TREES, Office, attempt
from tests.mark.markers import Tab

USERS = ["ana", "bo", "cy", "di"]
BONUS = ", {id: extra, points: 5, bonus: true}"
MOST = {"lab": 50, "trees": 30}
TASKS = {"lab.fit": 30, "lab.predict": 10, "lab.essay": 10, "lab.extra": 5, "trees.fit": 30}
ADJUSTMENTS = [("points", -12), ("points", 2.5), ("points", "none"), ("due", "2026-03-10")]
ADJUSTMENTS += [("grade", "EX"), ("grade", 17.5), ("grade", "none"), ("comment", "Noted.")]
HEADER = "Last Name,First Name,Username,Student ID,Last Access,Availability,"
HEADER += "Lab 3 [Total Pts: 50 Score] |1,Decision trees [Total Pts: 30 Score] |2\n"


class RandomTerm:
    def __init__(self, folder, seed):
        self.chance = random.Random(seed)
        late = "{percent_per_day: 7.5, slip_days: 1}"
        self.office = Office(folder, late=late, task=ESSAY + BONUS, more=TREES)
        for id, users in (("lab", USERS), ("trees", USERS[:3])):
            roster = HEADER + "".join(f"{user},A,{user},,,Yes,,\n" for user in users)
            self.office.grade(self.work("ana", id) | self.work("bo", id), roster, only=id)
        self.tab = Tab(self.office.out)

    def work(self, user, id):
        day = self.chance.randint(1, 4) + (7 if id == "trees" else 0)
        return attempt(
            user, f"{day:02}-10-{self.chance.randrange(60):02}", self.chance.choice([0, 7, 26, 30]), id
        )

    def hand_in(self):
        id, user = self.chance.choice(list(MOST)), self.chance.choice(USERS)
        refused = {f"Lab_{user}_attempt_2026-03-01-09-00-00_{id}.zip": b"PK"}
        self.office.grade(refused if self.chance.random() < 0.15 else self.work(user, id), only=id)

    def adjust(self):
        column, value = self.chance.choice(ADJUSTMENTS)
        row = f"{self.chance.choice(USERS)},{self.chance.choice(list(MOST))},{value}"
        self.office.grade(adjustments=f"student,assignment,{column}\n{row}\n")

    def entries(self):
        return {
            student["detail"].split()[0]: self.tab.rows(student["id"]) for student in self.tab.get("students")
        }

    def give(self, rows):
        if rows:
            self.tab.open(id=self.chance.choice(rows)["id"])
            score = self.chance.choice([None, 0, 3.33, 5, self.tab.panel["outOf"]])
            assert self.tab.give(score, self.chance.choice(["", "See me."])).said == ""

    def mark(self):
        self.give([row for rows in self.entries().values() for row in rows])

    def mark_essay(self):
        self.give(self.tab.rows("task:lab.essay"))

    def credit_group(self):
        self.give(self.tab.rows("alike:lab") + self.tab.rows("alike:trees"))

    def step(self):
        self.chance.choice([self.hand_in, self.adjust, self.mark, self.mark_essay, self.credit_group])()


def figure(text):
    return float(text) if re.fullmatch(r"-?[\d.]+", text) else None


def in_report(path):
    """The total, and the score of each task, as the page has them."""
    html = path.read_text()
    tasks = re.findall(r'<article [^>]*id="([\w.]+)">.*?<span class="points">([^ <]*)( / )?', html, re.DOTALL)
    total = re.search(r'<p class="total">\s*<b>([\d.]+)</b> / ([\d.]+)\s*</p>', html)
    return total and (float(total[1]), float(total[2])), {
        id: float(n) for id, n, is_score in tasks if is_score
    }


def check_student(term, row, marks, page):
    office, user = term.office, row["username"]
    tasks = {task: float(row[task]) for task in TASKS if row[task]}
    total = (float(row["score"]), float(row["max_score"])) if row["score"] else None

    on_page = re.search(rf'data-scores="([^"]*)"><th>[^\n]*?>{user}</small></th><td[^>]*></td>(.*)', page)
    scores, listed = on_page[1].split(","), {}
    for title, options in re.findall(r'<optgroup label="([\w ]+)">(.*)', page):
        for at, task in re.findall(r'value="(\d+)">(\w+)', options):
            listed[f"{'lab' if title == 'Lab 3' else 'trees'}.{task}"] = scores[int(at)]
    assert {task: float(score) for task, score in listed.items() if score} == tasks
    cells = [re.sub("<[^>]*>", "", cell).split(" ")[0] for cell in on_page[2].split("</td>")[:3]]
    assert list(map(figure, cells)) == [figure(row[title]) for title in ("score", *MOST)]
    for entry in term.entries()[user]:
        place = entry["id"].partition("/")[0]
        assert figure(entry["score"].split(" / ")[0]) == figure(marks[user, place]) == tasks.get(place)

    for id in MOST:
        assert office.column(id, "username", f"by-assignment/{id}/grades.csv")[user] == row[id]
        uploaded = {
            each["Username"]: [*each.values()][-1] for each in office.rows(f"upload/{id}/blackboard.csv")
        }
        if user != "di":  # who is not in the latest export
            assert figure(uploaded.get(user, "")) == figure(row[id])
    if not (office.out / f"reports/{user}.html").exists():
        assert total is None
        return
    for staff in ("", "staff/"):
        shown_total, shown = in_report(office.out / f"{staff}reports/{user}.html")
        assert shown_total == total
        assert {task: shown[task] for task in tasks} == tasks and not any(
            shown[t] for t in shown.keys() - tasks
        )
    result = json.loads((office.out / f"results/{user}.json").read_text())
    for part in (part for part in result["assignments"] if row[part["id"]]):
        changes = [each["points"] for each in result["adjustments"] if each["assignment"] == part["id"]]
        own = [score for task, score in tasks.items() if task.startswith(part["id"])]
        assert sum(own) + sum(changes) == pytest.approx(float(row[part["id"]]))
        own_report = office.out / f"by-assignment/{part['id']}/reports/{user}.html"
        assert in_report(own_report)[0] == (float(row[part["id"]]), MOST[part["id"]])
    if total:
        changes = [float(row[title] or 0) for title in ("late_penalty", "adjustment")]
        assert sum(float(row[id] or 0) for id in MOST) == pytest.approx(total[0])
        assert sum(tasks.values()) + sum(changes) == pytest.approx(total[0])


def check(term):
    with term.office.term() as opened:
        opened.publish()
    marks = {}
    for place in TASKS:
        response = term.tab.client.get("/api/export", query_string={"place": place})
        sheet = (
            csv.DictReader(io.StringIO(response.data.decode("utf-8-sig")))
            if response.status_code == 200
            else []
        )
        marks |= {(row["student"], place): row["score now"] for row in sheet}
    for row in term.office.rows():
        check_student(term, row, marks, (term.office.out / "index.html").read_text())


@pytest.mark.parametrize("seed", [1, 2, 16])
def test_a_score_is_the_same_everywhere(tmp_path, seed):
    term = RandomTerm(tmp_path, seed)
    with contextlib.closing(term.tab.app):
        for _ in range(3):
            for _ in range(6):
                term.step()
            check(term)
