"""What the page shows of a student's files, and to whom."""

import base64
import html
import json
import re

from tests.lms.classes import ESSAY, Office
from tests.mark.markers import cell, notebook, office_in, work

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
MARKUP = (
    "<script>f()</script> <img src=x onerror=f()> [a](javascript:f()) ![b](/api/export) <mailto:a@b.c>\n\n"
    r"$\href{javascript:f()}{x} \style{position:fixed}{y}$ $\text{<script>f()</script>}$ $$z$$ (a)"
)


def test_the_answer_is_found_with_what_was_added_below_it(tmp_path, new_tab):
    picture = {"image/png": base64.b64encode(PNG).decode()}
    cells = [
        cell("def fit(): return 1", "code", id="lab-1"),
        cell("Why?", id="lab-2"),
        cell(
            "<!-- answer: essay --> On *this* line $x^2$ ![](attachment:p)",
            id="lab-3",
            attachments={"p": picture},
        ),
        cell("# answer: yes\nplot()", "code", id="mine", outputs=[{"data": picture}, {"text": ["0.93"]}]),
        cell("The next question", id="lab-4"),
    ]
    office = office_in(tmp_path, {"dee/lab.ipynb": notebook(*cells)} | work("ben", "Write your answer here."))
    tab = new_tab(office.out)
    shown = tab.open(id=tab.rows("task:lab.essay")[-1]["id"]).html
    for part in ("Why?", "On <em>this</em> line <span", "<msup>", "# answer: yes", "0.93"):
        assert part in shown
    assert shown.count("data:image/png") == 2 and "next question" not in shown
    assert "left blank" in tab.open("ben").html


def test_no_markup_of_a_students_reaches_the_page_and_only_safe_files_are_inline(tmp_path, new_tab):
    page = b"<svg onload='f()'><script>f()</script></svg>"
    outputs = [{"data": {"text/html": page.decode(), "image/svg+xml": page.decode(), "text/plain": "<i>"}}]
    files = {"a.svg": page, "b.html": page, "c.png": page, "d.pdf": page, "e.png": PNG, "f.pdf": b"%PDF-1.4"}
    files |= {"g.md": MARKUP.encode(), "h.ipynb": notebook(cell(MARKUP), cell("1", "code", outputs=outputs))}
    office = office_in(tmp_path, work("ada", MARKUP) | {f"ada/{name}": data for name, data in files.items()})
    tab = new_tab(office.out).open("ada")
    shown, inline = tab.html, {}
    addresses = set(map(html.unescape, re.findall(r'href="(/file/[^"]+)"', shown)))
    assert len(addresses) == len(files) + 1
    for address in addresses:
        shown += tab.get("document", id=tab.panel["id"], hand_in=address.split("/")[2], address=address)[
            "html"
        ]
        response = tab.app.test_client().get(address)
        assert response.headers["X-Content-Type-Options"] == "nosniff" and tab.app.guard.token not in address
        if not response.headers["Content-Disposition"].startswith("attachment"):
            inline[response.data] = response.mimetype
        else:
            assert response.mimetype == "application/octet-stream"
        assert tab.client.get(address[:-1]).status_code == 403
    assert inline == {PNG: "image/png", b"%PDF-1.4": "application/pdf"}
    tags = " ".join(re.findall(r"<[^>]*>", shown))
    assert not re.search(r"<script|<svg|<i>|onerror|onload|javascript|mailto|style=|/api/", tags)
    assert "&lt;script&gt;f()" in shown


def test_only_our_own_page_is_answered(tab):
    client, guard = tab.app.test_client(), tab.app.guard
    token = {"X-Token": guard.token}
    for rule in tab.app.url_map.iter_rules():
        address, method = re.sub("<.*?>", "0", rule.rule), "POST" if "POST" in rule.methods else "GET"
        for headers in ({}, {"X-Token": "é"}):
            assert client.open(address, method=method, headers=headers).status_code == 403
    assert client.get("/api/students", headers=token | {"Origin": "http://localhost"}).status_code == 200
    for foreign in ({"Host": "localhost.example"}, {"Origin": "http://localhost:1"}, {"Origin": "null"}):
        assert client.get("/api/students", headers=token | foreign).status_code == 403
    ticketed = f"/?ticket={guard.ticket}"
    assert client.get(ticketed, follow_redirects=True).status_code == 200
    assert client.get(ticketed).status_code == 403


def test_hidden_names_are_not_sent(tmp_path, new_tab):
    office = office_in(tmp_path, {"ada/Ada Quill essay.pdf": b"%PDF-1.4"})
    tab = new_tab(office.out, hide_names=True)
    sent = [tab.get("students")]
    for queue in [*tab.get("overview")["queues"], *sent[0]]:
        sent += [(row, tab.get("entry", id=row["id"])) for row in tab.rows(queue["id"])]
    assert "File 1.pdf" in json.dumps(sent) and not re.search(
        r"(?i)quill|reed|stone|\bben\b", json.dumps(sent)
    )


def test_a_written_answer_is_found_in_any_file_of_the_assignment(tmp_path, new_tab):
    office = Office(tmp_path, task=", {id: other, points: 1, module: model}" + ESSAY)
    files = {"lab.py": "fit = 1", "model.py": "other = 1\nessay = 'It overfits.'"}
    tab = new_tab(office.grade({f"{user}/{name}": text for user in "ab" for name, text in files.items()}).out)
    assert "<p>It overfits.</p>" in tab.open(id=tab.rows("task:lab.essay")[0]["id"]).html
