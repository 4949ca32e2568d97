"""Which assignments of a term belong to which in Canvas."""

import re
from collections.abc import Sequence

from grader.canvas.connection import site_of
from grader.errors import UsageError
from grader.term.schema import CanvasLink
from grader.term.term import Term

_HOW_TO_LINK = "Run `grader canvas pull` with --assignment ID and --from the address of its page in Canvas."


def key_of(link: CanvasLink) -> str:
    """A class may be spread over several Canvas courses, but an assignment is in each only once."""
    return f"{link.site}/{link.course}/{'+'.join(link.assignments)}"


def new_link(term: Term, site: str, page: str, assignments: list[str]) -> CanvasLink:
    # The second form is SpeedGrader's.
    match = re.search(r"/courses/(\d+)/(?:assignments/|gradebook/speed_grader\?assignment_id=)(\d+)", page)
    if not match:
        raise UsageError(f"--from takes the address of a page such as {site}/courses/12/assignments/345.")
    if site_of(page) != site:
        raise UsageError(f"--from names {site_of(page)}, but the token is for CANVAS_URL, {site}.")
    link = CanvasLink(site=site, course=int(match[1]), id=int(match[2]), assignments=assignments)
    for old in term.records.canvas_links.all().values():
        overlaps = old.id == link.id or set(old.assignments) & set(assignments)
        if (old.site, old.course) == (site, link.course) and overlaps and old.assignments != assignments:
            raise UsageError(
                f"Canvas's assignment {old.id} was pulled for {' and '.join(old.assignments)}. "
                "Check --from and --assignment."
            )
    return link


def stored_links(term: Term, site: str, only: Sequence[str]) -> list[CanvasLink]:
    links = list(term.records.canvas_links.all().values())
    for id in only:
        if not any(id in link.assignments for link in links):
            raise UsageError(f"{id!r} has not been pulled from Canvas. {_HOW_TO_LINK}")
    if not links:
        raise UsageError(f"Nothing in {term.folder.root} has been pulled from Canvas. {_HOW_TO_LINK}")
    links = [link for link in links if not only or set(only) & set(link.assignments)]
    here = [link for link in links if link.site == site]
    if not here:
        raise UsageError(f"This was pulled from {links[0].site}, but the token is for CANVAS_URL, {site}.")
    return here
