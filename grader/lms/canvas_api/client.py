"""The calls that we make about one assignment."""

import contextlib
from collections.abc import Iterator
from functools import cached_property
from typing import Any, TypeVar

import msgspec
import requests
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester

from grader.errors import UsageError
from grader.lms.canvas_api.connection import Outage, Refusal
from grader.lms.canvas_api.objects import Assignment, LatePolicy, Named, Submission, UploadForm, User
from grader.term.facts import CanvasLink

Answer = TypeVar("Answer")
Fields = list[tuple[str, object]]


class Client:
    def __init__(self, session: requests.Session, link: CanvasLink) -> None:
        # canvasapi would send its token to any address, so it gets none: the session adds it.
        self._api = Requester(link.site, "")
        self._api._session = self._session = session
        self._course = f"courses/{link.course}"
        self._path = f"{self._course}/assignments/{link.id}"
        try:
            self.assignment = self._ask(Assignment, "GET", self._path, [("override_assignment_dates", False)])
        except Refusal as refusal:
            raise UsageError(
                f"{link.site}/{self._path}: {refusal} Check the address, and that you may grade there."
            ) from None

    def students(self) -> list[User]:
        """Without the test student, and those who have left."""
        fields = {"enrollment_type[]": "student", "include[]": "enrollments"}
        return self._list(User, f"{self._course}/users", fields)

    def sections(self) -> list[Named]:
        return self._list(Named, f"{self._course}/sections")

    @cached_property
    def groups(self) -> dict[int, Named]:
        """By student."""
        category = self.assignment.group_category_id
        groups = self._list(Named, f"group_categories/{category}/groups") if category else []
        return {user.id: group for group in groups for user in self._list(Named, f"groups/{group.id}/users")}

    def submissions(self, including: str) -> dict[int, Submission]:
        listed = self._list(Submission, f"{self._path}/submissions", {"include[]": including})
        return {submission.user_id: submission for submission in listed}

    def submission(self, user: int) -> Submission:
        fields: Fields = [("include[]", "submission_comments")]
        return self._ask(Submission, "GET", f"{self._path}/submissions/{user}", fields)

    def update(self, user: int, fields: Fields) -> None:
        self._api.request("PUT", f"{self._path}/submissions/{user}", _kwargs=fields)

    def deducts_for_lateness(self) -> bool:
        try:
            answer = self._ask(dict[str, LatePolicy], "GET", f"{self._course}/late_policy", [])
        except Refusal as refusal:
            if refusal.status == 404:  # the course never had a policy
                return False
            raise UsageError(f"The late policy cannot be read. {refusal} May you manage grades?") from None
        return answer["late_policy"].late_submission_deduction_enabled

    def download(self, url: str) -> bytes:
        return self._session.get(url).content

    def upload_report(self, user: int, name: str, page: bytes) -> int:
        """Returns the id by which a comment can carry it."""
        fields: Fields = [("name", name), ("size", len(page)), ("content_type", "text/html")]
        form = self._ask(UploadForm, "POST", f"{self._path}/submissions/{user}/comments/files", fields)
        files = {"file": (name, page, "text/html")}
        response = self._session.post(form.upload_url, data=form.upload_params, files=files)
        if location := response.headers.get("Location"):  # with status 201; a redirect has been followed
            response = self._session.get(location)
        with _understood():
            return msgspec.json.decode(response.content, type=Named).id

    def _ask(self, kind: type[Answer], method: str, path: str, fields: Fields) -> Answer:
        with _understood():
            return msgspec.json.decode(self._api.request(method, path, _kwargs=fields).content, type=kind)

    def _list(self, kind: type[Answer], path: str, fields: dict[str, Any] | None = None) -> list[Answer]:
        with _understood():
            items = list(PaginatedList(lambda _, item: item, self._api, "GET", path, **fields or {}))
            return [msgspec.convert(item, kind) for item in items]


@contextlib.contextmanager
def _understood() -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, requests.JSONDecodeError) as error:
        raise Outage(
            f"The answer is not one of Canvas's ({error}). Check CANVAS_URL, or try later."
        ) from None
