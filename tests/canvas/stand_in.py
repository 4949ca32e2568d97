"""A Canvas site on loopback, with one assignment, and its file store on another origin.

It follows Canvas's API documentation. Where that is silent (a group's grade, the late deduction), it follows
Canvas's source.
"""

import contextlib
import email.policy
import json
import math
import re
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlencode, urlsplit

TOKEN, TEACHER, TEST_STUDENT = "7~tokenOfTheStandIn", 9, 4999
DUE = "2026-03-01T23:59:59Z"
PAGE = 2  # a site may give fewer than were asked for


class Request(BaseHTTPRequestHandler):
    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.route = urlsplit(self.path).path
        self.fields = dict(parse_qsl(urlsplit(self.path).query))
        if "urlencoded" in self.headers.get("Content-Type", ""):
            self.fields |= dict(parse_qsl(self.body.decode()))
        if answer := self.server.site.answer(self):  # else the connection is dropped
            status, body, headers = (*answer, {})[:3]
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    do_GET = do_POST = do_PUT = serve

    def log_message(self, *_):
        pass


class Site:
    def __init__(self):
        self.requests, self.faults, self.url = [], [], None

    @contextlib.contextmanager
    def running(self):
        with HTTPServer(("127.0.0.1", 0), Request) as server:
            server.site, self.url = self, f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
            yield self
            server.shutdown()

    def fail(self, pattern, answer, times=1):
        """`answer` may be a function of the one that does the real work."""
        self.faults += [(pattern, answer)] * times

    def answer(self, request):
        self.requests.append(request)
        for fault in self.faults:
            if re.search(fault[0], f"{request.command} {request.route}"):
                self.faults.remove(fault)
                return fault[1](lambda: self.proper(request)) if callable(fault[1]) else fault[1]
        return self.proper(request)

    def calls(self, pattern):
        return [r for r in self.requests if re.search(pattern, f"{r.command} {r.route}")]


class Store(Site):
    def __init__(self):
        super().__init__()
        self.files, self.status = {}, 302

    def proper(self, request):
        if request.command == "GET":
            return 200, self.files[int(request.route[1:])]
        head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
        parts = email.message_from_bytes(head + request.body, policy=email.policy.HTTP).iter_parts()
        form = {p.get_param("name", header="content-disposition"): p.get_payload(decode=True) for p in parts}
        if list(form) != ["key", "back", "file"]:
            return 403, b"The signature does not fit."
        self.files[int(form["key"])] = form["file"]
        return self.status, b"", {"Location": form["back"].decode()}


class Canvas(Site):
    def __init__(self, store):
        super().__init__()
        self.store, self.ids, self.confirmed = store, count(880001), set()
        self.assignment = {"id": 77, "name": "Lab 3", "points_possible": 20.0, "due_at": DUE}
        self.users, self.rows, self.groups, self.deduction = {}, {}, {}, None
        self.missing_deduction = None  # per cent, if the course has such a policy
        self.enrol(TEST_STUDENT, "Student, Test")
        del self.users[TEST_STUDENT]

    @property
    def page(self):
        return f"{self.url}/courses/12/assignments/77"

    def enrol(self, user, name, sections=(1,), **row):
        self.users[user] = {
            "id": user,
            "name": " ".join(name.split(", ")[::-1]),
            "sortable_name": name,
            "sis_user_id": f"00{user}",
            "enrollments": [{"course_section_id": section} for section in sections],
        }
        blank = dict.fromkeys(["entered_score", "excused", "grader_id", "attempt", "submitted_at"])
        self.rows[user] = (
            blank | {"user_id": user, "cached_due_date": DUE, "history": [], "comments": []} | row
        )

    def team(self, id, name, *users):
        self.assignment["group_category_id"], self.groups[id] = 5, (name, users)

    def partners(self, user):
        return next((users for _, users in self.groups.values() if user in users), [user])

    def hand_in(self, user, files, time="01T10:00"):
        attachments = []
        for name, content in files.items():
            self.store.files[id := next(self.ids)] = content
            url = f"{self.url}/files/{id}/download?verifier=v{id}"
            attachments.append({"id": id, "display_name": name, "size": len(content), "url": url})
        for row in (self.rows[partner] for partner in self.partners(user)):
            attempt = {"attempt": len(row["history"]) + 1, "submitted_at": f"2026-03-{time}:00Z"}
            row["history"].append(attempt | ({"attachments": attachments} if files else {}))
            row.update({"attachments": None} | row["history"][-1])
            row["grade_matches_current_submission"] = row["entered_score"] is None
        return attachments

    def grade(self, user, points):
        row = self.rows[user]
        row.update(entered_score=points, grader_id=TEACHER, excused=False)
        row["grade_matches_current_submission"] = True
        if not self.assignment.get("post_manually"):
            self.post(user)

    def post(self, user):
        """From now on the student sees every change, whatever the posting policy."""
        self.rows[user]["posted_at"] = "2026-03-09T10:00:00Z"

    def set_status(self, user, **status):
        """Whoever does so becomes the grader."""
        self.rows[user].update(status, grader_id=TEACHER)

    def in_speed_grader(self, user):
        """For a shared grade, it shows only group comments."""
        is_shared = self.groups and not self.assignment.get("grade_group_students_individually")
        return [comment for comment in self.rows[user]["comments"] if comment["is_group"] or not is_shared]

    def shown(self, user, include=None):
        row = self.rows[user]
        times = [datetime.fromisoformat(t) for t in (row["submitted_at"], row["cached_due_date"]) if t]
        seconds = max(0, (times[0] - times[1]).total_seconds()) if times[1:] else 0
        status = row.get("late_policy_status")
        seconds = row["seconds_late_override"] if status == "late" else seconds
        late, score = status == "late" if status else seconds > 0, row["entered_score"]
        late = late and not row.get("custom_grade_status_id")
        lost = min(score, math.ceil(seconds / 86400) * (self.deduction or 0)) if late and score else None
        shown = {key: value for key, value in row.items() if key not in ("history", "comments")}
        shown |= {"late": late, "seconds_late": seconds, "points_deducted": lost}
        shown["score"] = score and score - (lost or 0)
        lists = {
            "submission_history": row["history"] or [dict(shown)],
            "submission_comments": row["comments"],
        }
        return shown | ({include: lists[include]} if include else {})

    @property
    def scores(self):
        shown = {
            user: "EX" if row["excused"] else self.shown(user)["score"] for user, row in self.rows.items()
        }
        return {user: score for user, score in shown.items() if score is not None}

    @property
    def comments(self):
        return {user: len(row["comments"]) for user, row in self.rows.items() if row["comments"]}

    def report(self, user):
        return self.store.files[self.rows[user]["comments"][-1]["file"]].decode()

    def proper(self, request):
        if match := re.fullmatch(r"/files/(\d+)/download", request.route):
            return 302, b"", {"Location": f"{self.store.url}/{match[1]}?signed"}
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            errors = {"errors": [{"message": "Invalid access token."}]}
            return 401, errors, {"WWW-Authenticate": 'Bearer realm="canvas-lms"'}
        include = request.fields.get("include[]")
        parts = [int(p) if p.isdigit() else p for p in request.route.removeprefix("/api/v1/").split("/")]
        match request.command, *parts:
            case "GET", "courses", 12, "users":
                return self.paged(request, list(self.users.values()))
            case "GET", "courses", 12, "sections":
                return self.paged(request, [{"id": 1, "name": "ML-A"}, {"id": 2, "name": "ML-B"}])
            case "GET", "courses", 12, "late_policy" if (self.deduction, self.missing_deduction) != (
                None,
                None,
            ):
                policy = {
                    "late_submission_deduction_enabled": bool(self.deduction),
                    "missing_submission_deduction_enabled": bool(self.missing_deduction),
                    "missing_submission_deduction": self.missing_deduction or 0,
                }
                return 200, {"late_policy": policy}
            case "GET", "group_categories", 5, "groups":
                return self.paged(request, [{"id": id, "name": team[0]} for id, team in self.groups.items()])
            case "GET", "groups", id, "users":
                return self.paged(request, [self.users[user] for user in self.groups[id][1]])
            case "GET", "files", id, "create_success" if id in self.store.files:
                self.confirmed.add(id)
                return 200, {"id": id, "url": f"{self.url}/files/{id}/download"}
            case method, "courses", 12, "assignments", id, *rest if id == self.assignment["id"]:
                match method, *rest:
                    case ("GET",):
                        return 200, self.assignment
                    case "GET", "submissions":
                        return self.paged(request, [self.shown(user, include) for user in sorted(self.rows)])
                    case "GET", "submissions", user:
                        return 200, self.shown(user, include)
                    case "PUT", "submissions", user:
                        return self.update(user, request.fields)
                    case "POST", "submissions", _, "comments", "files":
                        id = next(self.ids)
                        form = {"key": id, "back": f"{self.url}/api/v1/files/{id}/create_success?uuid=u"}
                        return 200, {"upload_url": f"{self.store.url}/", "upload_params": form}
        return 404, {"errors": [{"message": "The specified resource does not exist."}]}

    def paged(self, request, items):
        page = int(request.fields.get("page", 1))
        links = {"current": page} | ({"next": page + 1} if page * PAGE < len(items) else {})
        header = ",".join(
            f'<{self.url}{request.route}?{urlencode(request.fields | {"page": at})}>; rel="{name}"'
            for name, at in links.items()
        )
        return 200, items[(page - 1) * PAGE : page * PAGE], {"Link": header}

    def update(self, user, fields):
        if fields.get("submission[excuse]") == "true":
            self.rows[user].update(excused=True, entered_score=None, grader_id=TEACHER)
        elif "submission[posted_grade]" in fields:
            for each in (
                [user] if self.assignment.get("grade_group_students_individually") else self.partners(user)
            ):
                if each == user or not self.rows[each]["excused"]:
                    self.grade(each, float(fields["submission[posted_grade]"]))
        if "comment[text_comment]" in fields:
            if (file := int(fields["comment[file_ids][]"])) not in self.confirmed:
                return 401, {"errors": [{"message": "user not authorized to perform that action"}]}
            text, attempt = fields["comment[text_comment]"], fields.get("comment[attempt]", 1)
            is_group = fields.get("comment[group_comment]") == "true"
            for each in self.partners(user) if is_group else [user]:
                self.comment(each, TEACHER, text, file, attempt, is_group)
        return 200, self.shown(user, "submission_comments")

    def comment(self, user, author, text, file=None, attempt=1, is_group=False):
        comment = {"author_id": author, "comment": text, "file": file, "attempt": int(attempt)}
        self.rows[user]["comments"].append(comment | {"id": next(self.ids), "is_group": is_group})
