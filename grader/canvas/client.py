"""The calls that we make about one assignment."""

from functools import cached_property
from typing import TypeVar

import msgspec
import requests

from grader.canvas.connection import CanvasRefusal, Outage
from grader.canvas.objects import Assignment, CanvasLatePolicy, CanvasSubmission, Named, UploadForm, User
from grader.errors import UsageError
from grader.term.schema import CanvasLink

Answer = TypeVar("Answer")
Fields = dict[str, str | int]
_PAGE_SIZE = 100  # the most that Canvas gives


class Client:
    def __init__(self, session: requests.Session, link: CanvasLink) -> None:
        self._session, self._api = session, f"{link.site}/api/v1"
        self._course = f"courses/{link.course}"
        self._path = f"{self._course}/assignments/{link.id}"
        try:
            self.assignment = self._get(Assignment, self._path, {"override_assignment_dates": "false"})
        except CanvasRefusal as refusal:
            raise UsageError(
                f"{link.site}/{self._path}: {refusal} Check the address, and that you may grade there."
            ) from None

    def students(self) -> list[User]:
        """Without the test student, and those who have left."""
        fields: Fields = {"enrollment_type[]": "student", "include[]": "enrollments"}
        return self._list(User, f"{self._course}/users", fields)

    def sections(self) -> list[Named]:
        return self._list(Named, f"{self._course}/sections")

    @cached_property
    def groups(self) -> dict[int, Named]:
        """By student."""
        category = self.assignment.group_category_id
        groups = self._list(Named, f"group_categories/{category}/groups") if category else []
        return {user.id: group for group in groups for user in self._list(Named, f"groups/{group.id}/users")}

    def submissions(self, including: str) -> dict[int, CanvasSubmission]:
        listed = self._list(CanvasSubmission, f"{self._path}/submissions", {"include[]": including})
        return {submission.user_id: submission for submission in listed}

    def submission(self, user: int) -> CanvasSubmission:
        return self._get(
            CanvasSubmission, f"{self._path}/submissions/{user}", {"include[]": "submission_comments"}
        )

    def update(self, user: int, fields: Fields) -> None:
        self._session.put(f"{self._api}/{self._path}/submissions/{user}", data=fields)

    def late_policy(self) -> CanvasLatePolicy:
        try:
            return self._get(dict[str, CanvasLatePolicy], f"{self._course}/late_policy", {})["late_policy"]
        except CanvasRefusal as refusal:
            if refusal.status == 404:  # the course never had a policy
                return CanvasLatePolicy()
            raise UsageError(f"The late policy cannot be read. {refusal} May you manage grades?") from None

    def download(self, url: str) -> bytes:
        return self._session.get(url).content

    def upload_report(self, user: int, name: str, page: bytes) -> int:
        """Returns the id by which a comment can carry it."""
        url = f"{self._api}/{self._path}/submissions/{user}/comments/files"
        fields = {"name": name, "size": len(page), "content_type": "text/html"}
        form = _decoded(self._session.post(url, data=fields), UploadForm)
        files = {"file": (name, page, "text/html")}
        response = self._session.post(form.upload_url, data=form.upload_params, files=files)
        if response.headers.get("Location"):  # with status 201; a redirect has been followed
            response = self._session.get(response.headers["Location"])
        return _decoded(response, Named).id

    def _get(self, kind: type[Answer], path: str, fields: Fields) -> Answer:
        return _decoded(self._session.get(f"{self._api}/{path}", params=fields), kind)

    def _list(self, kind: type[Answer], path: str, fields: Fields | None = None) -> list[Answer]:
        """Canvas gives a list in pages, each with the address of the next."""
        response = self._session.get(f"{self._api}/{path}", params={"per_page": _PAGE_SIZE, **(fields or {})})
        items: list[Answer] = []
        while True:
            items += _decoded(response, list[kind])  # type: ignore[valid-type]
            if "next" not in response.links:
                return items
            response = self._session.get(response.links["next"]["url"])


def _decoded(response: requests.Response, kind: type[Answer]) -> Answer:
    try:
        return msgspec.json.decode(response.content, type=kind)
    except msgspec.DecodeError as error:
        raise Outage(
            f"The answer is not one of Canvas's ({error}). Check CANVAS_URL, or try later."
        ) from None
