import io
import json
import os
import stat
import tarfile
import zipfile

import pytest

from grader.errors import UsageError
from grader.intake import limits
from grader.intake.limits import Refused
from grader.intake.tidy import read_submission
from tests.intake.downloads import notebook, write_files, zipped

MODULES = ["naive_bayes", "decision_tree"]
CODE, OTHER = b"def posterior(): return 1\n", b"def posterior(): return 2\n"
STUB = b"def posterior():\n    raise NotImplementedError\n"


@pytest.fixture
def read(tmp_path):
    return lambda files, **options: read_submission(write_files(tmp_path / "ines", files), MODULES, **options)


def said(submission):
    return "\n".join(note.text for note in submission.notes)


def test_a_clean_folder_has_no_notes_and_keeps_its_bytes(read):
    files = {"naive_bayes.py": b"# coding: latin-1\r\n'\xe9'", "pack/__init__.py": b"", "data/x.csv": b"1"}
    submission = read(files | {".venv/pyvenv.cfg": b"", "report/x.json": b""}, ignore={".venv", "report"})
    assert (submission.student, submission.files, submission.notes) == ("ines", files, [])


@pytest.mark.parametrize(
    "name",
    [
        "Naive_Bayes (2)-1.py",
        "NaiveBayes.PY",
        "naive bayes.py.txt",
        "naive_bayes-0f8fad5b-d9cb-469f-a165-70867728950e.py",
        "okaforNaiveBayesV2.py",
        "a/b/naive_bayes.py",
    ],
)
def test_a_renamed_module_is_found_and_the_guess_stated(read, name):
    submission = read({name: CODE, "test_naive_bayes.log": b""})
    assert submission.files == {"naive_bayes.py": CODE}
    assert f"Took {name} as naive_bayes.py" in said(submission)


def test_every_file_is_kept_or_named(read):
    left = ["old/naive_bayes.py", "naive_bayes_backup.py", "essay.exe", "old.zip", ".DS_Store"]
    bulk = {f"env/lib/{n}.py": b"" for n in range(30)} | {"env/pyvenv.cfg": b""}
    kept = {"naive_bayes.py": CODE, "decision_tree.py": b""}
    submission = read(kept | dict.fromkeys(left, OTHER) | bulk | {"big.csv": bytes(limits.DATA_BYTES + 1)})
    assert submission.files == kept
    assert all(name in said(submission) for name in [*left, "big.csv", "(a virtual environment): env."])


def test_work_inside_a_virtual_environment_s_own_folder_is_found(read):
    assert read({"lab/pyvenv.cfg": b"", "lab/naive_bayes.py": CODE}).files == {"naive_bayes.py": CODE}


@pytest.mark.parametrize(
    "files",
    [
        {"naive_bayes.py": CODE, "naive_bayes (1).py": OTHER},
        {"a/naive_bayes.py": CODE, "b/naive_bayes.py": OTHER},
        {"naive_bayes.py": STUB, "mine/naive_bayes.py": CODE},
        {"naive_bayes.py": STUB, "decision_tree.py": b"", "mine.zip": zipped({"naive_bayes.py": CODE})},
        {"naive_bayes.py": STUB, "naive_bayes.ipynb": notebook(CODE.decode())},
        {"a/naive_bayes.py": b"import u", "a/u.py": CODE, "b/decision_tree.py": b"", "b/u.py": OTHER},
    ],
)
def test_a_real_ambiguity_is_refused(read, files):
    with pytest.raises(UsageError, match="could"):
        read(files)


def test_an_untouched_template_beside_the_notebook_that_holds_the_work_is_ambiguous(read):
    with pytest.raises(Refused, match=r"Untitled\.ipynb"):
        read({"naive_bayes.py": STUB, "Untitled.ipynb": notebook(CODE.decode())})


def test_a_file_in_which_no_task_is_written_gives_way_to_the_work(read):
    files = {"naive_bayes.py": STUB, "work.ipynb": notebook(CODE.decode())}
    submission = read(files, defines={"naive_bayes": ["posterior"]})
    assert CODE in submission.files["naive_bayes.py"]
    assert "Passed over naive_bayes.py" in said(submission)
    with pytest.raises(Refused, match="could each be"):
        started = b"def m_estimate(): return 1\n"
        files = {"naive_bayes.py": STUB + started, "work.ipynb": notebook((CODE + started).decode())}
        read(files, defines={"naive_bayes": ["posterior", "m_estimate"]})


def test_utf_16_is_not_a_zero(read):
    with pytest.raises(Refused, match="Save it as UTF-8"):
        read({"naive_bayes.py": CODE.decode().encode("utf-16")})


def test_only_what_is_imported_comes_from_afar(read):
    code = b"import random, common\nfrom typing import spare\n"
    others = {"common.py": b"import deep", "lib/deep.py": CODE, "random.py": CODE, "spare.py": CODE}
    submission = read({"hw/naive_bayes.py": code} | others)
    assert set(submission.files) == {"naive_bayes.py", "common.py", "deep.py"}
    assert "module): random.py, spare.py" in said(submission).replace(" and ", ", ")


def test_equal_copies_are_no_ambiguity(read):
    assert read({"naive_bayes.py": CODE, "naive_bayes-1.py": CODE}).files == {"naive_bayes.py": CODE}


def test_a_module_is_recognised_by_what_it_defines(read):
    files = {"hw1.py": CODE, "plot.py": b"def draw(): pass"}
    assert read(files).files == {}
    defines = {"naive_bayes": ["posterior"], "decision_tree": ["entropy"]}
    assert read(files, defines=defines).files == {"naive_bayes.py": CODE, "plot.py": files["plot.py"]}


def test_a_helper_gets_back_the_name_that_an_upload_changed(read):
    assert read({"naive_bayes-1.py": b"import utils", "utils-1.py": CODE}).files["utils.py"] == CODE


def test_a_lone_file_brings_what_it_imports(tmp_path):
    files = {"naive_bayes.py": b"from a import f", "a.py": b"import os, b", "b.py": b""}
    write_files(tmp_path, files | {"decision_tree.py": b"", "c.py": b""})
    assert read_submission(tmp_path / "naive_bayes.py", MODULES).files == files


@pytest.mark.parametrize("inside", ["", "copy/"])
def test_the_reference_is_never_a_student_s_work(read, inside):
    assert read({f"{inside}assignments.yaml": b"", f"{inside}reference/nb/naive_bayes.py": CODE}).files == {}


def test_links_and_pipes_are_never_opened(read, tmp_path):
    canary = write_files(tmp_path / "canary", {"naive_bayes.py": CODE})
    folder = write_files(tmp_path / "ines", {})
    (folder / "naive_bayes.py").symlink_to(canary / "naive_bayes.py")
    (folder / "more").symlink_to(canary)
    os.mkfifo(folder / "decision_tree.py")
    submission = read({})
    assert submission.files == {}
    assert "never followed): decision_tree.py, more, naive_bayes.py" in said(submission)


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def with_directory_byte(offset, value):
    content = bytearray(zipped({"naive_bayes.py": CODE}))
    content[content.index(b"PK\1\2") + offset] = value
    return bytes(content)


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else {"naive_bayes.py": CODE})


@pytest.mark.parametrize(
    ("reason", "content"),
    [
        ("damaged", lambda: nested(1)[:-30]),
        ("damaged", lambda: with_directory_byte(16, 0)),
        ("damaged", lambda: with_directory_byte(24, 3)),
        ("encrypted", lambda: with_directory_byte(8, 1)),
        ("unusual method", lambda: with_directory_byte(10, 9)),
        ("outside", lambda: zipped({"naive_bayes.py": CODE, "a/../../x.py": b""})),
        ("outside", lambda: zipped({"/naive_bayes.py": CODE})),
        ("outside", lambda: zipped({"C:\\naive_bayes.py": CODE})),
        ("is a link", lambda: zipped({link("naive_bayes.py"): b"canary"})),
        ("other zips", lambda: nested(limits.ARCHIVE_DEPTH + 1)),
        ("folders deep", lambda: zipped({"a/" * 2000 + "naive_bayes.py": CODE})),
        ("limit of 1 MB", lambda: zipped({"naive_bayes.py": bytes(limits.SOURCE_BYTES + 1)})),
        ("5,000 files", lambda: zipped({str(n): b"" for n in range(limits.FILES + 1)})),
        ("50,000 entries", lambda: b"PK\1\2" * (limits.ARCHIVE_ENTRIES + 1)),
    ],
)
def test_a_bad_zip_is_refused_with_its_reason(read, reason, content):
    with pytest.raises(Refused, match=reason):
        read({"work.zip": content()})


def test_the_limit_on_unpacking_covers_all_zips_together(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(Refused, match="unpacked"):
        read({"work.zip": zipped({f"{n}.zip": nested(1) for n in range(5)})})


def test_the_deepest_allowed_zip_and_a_zipped_environment_s_links_are_accepted(read):
    environment = {"env/pyvenv.cfg": b"", link("env/bin/python"): b"python3"}
    content = zipped(environment | {"a.zip": nested(limits.ARCHIVE_DEPTH - 1)})
    assert read({"work.zip": content}).files == {"naive_bayes.py": CODE}


def test_an_archive_that_cannot_be_opened_is_not_a_zero(read):
    with pytest.raises(Refused, match="Hand in a zip"):
        read({"work.rar": b"Rar!"})


@pytest.mark.parametrize(
    ("cell", "skipped"),
    [
        ("%matplotlib inline\n!echo it's (\nx = 1", "cell 2 line 1, cell 2 line 2"),
        ("files = !ls\nnp.sum?\npip install numpy\nx = 1", "cell 2 line 1, cell 2 line 2, cell 2 line 3"),
        ("if True:\n    !ls\nx = 1", "cell 2 line 2"),
        ("%%time\nx = 1", "cell 2 line 1"),
        ("await f()\nx = 1", "cell 2 line 1"),
        ("%time x = 1", None),
        ("x = (7\n% 3)\nassert (x\n!= 2)", None),
        ("%pwd\nx = '''\n%a\n'''.count('\\n%a')", "cell 2 line 1"),
        ("    y = 0\n    x = 1", None),
        (">>> if True:\n...     x = 1", None),
        ("x = 1\nfrom __future__ import annotations\ny = 2", None),
        ("!pip install \\\n  numpy\nx = 1", "cell 2 line 1"),
        ("ls = 3\ncd = ls - 2\nx = cd if cd in [1] else 0", None),
        ("x = 7 \\\n% 3", None),
        ("# coding: latin-1\nx = len('é')", None),
    ],
)
def test_a_notebook_becomes_python(read, cell, skipped):
    submission = read({"naive_bayes.ipynb": notebook(cell)})
    names = {}
    exec(submission.files["naive_bayes.py"], names)
    assert names["x"] == 1
    assert (f"not Python: {skipped}." in said(submission)) if skipped else not submission.notes


def test_a_graders_test_cell_keeps_only_what_later_work_needs(read):
    tests = "import math\nreal = f\nf = None\ntry:\n    1 / 0\nfinally:\n    f = real\nr = 1 / 0\nlimit = 3"
    content = json.loads(notebook("def f(): return 2", tests, "x = f() * limit * math.floor(1.5)"))
    content["cells"][2]["metadata"] = {"nbgrader": {"grade": True}}
    names = {}
    exec(read({"naive_bayes.ipynb": json.dumps(content).encode()}).files["naive_bayes.py"], names)
    assert names["x"] == 6


def test_a_cell_in_another_language_is_skipped_whole(read):
    source = read({"naive_bayes.ipynb": notebook("%%bash\nx=2", "x = 1")}).files["naive_bayes.py"]
    assert source.endswith(b"# %% cell 2\n# IPython: %%bash\n# IPython: x=2\n# %% cell 3\nx = 1\n")


@pytest.mark.parametrize("content", [b"", b"[]", b'{"cells": 3}', b"[" * 5000, b"\xff"])
def test_a_broken_notebook_is_refused(read, content):
    with pytest.raises(Refused, match="not a readable notebook"):
        read({"naive_bayes.ipynb": content})


TASKS = {"naive_bayes": ["posterior", "Model.fit"]}
FINISHED = "def posterior():\n    return 1\nclass Model:\n    def fit(self):\n        return self\n"
TEMPLATE = FINISHED.replace("return 1", "raise NotImplementedError").replace("return self", "pass")


@pytest.mark.parametrize(
    "work",
    [
        FINISHED.replace("    return 1", "    # raise NotImplementedError\n    return 1"),
        FINISHED.replace("return 1", "return 1\n    raise NotImplementedError"),
        FINISHED.replace("return 1", "if False:\n        raise NotImplementedError\n    return 1"),
        f"'''\n{TEMPLATE}'''\n{FINISHED}",
        f"{FINISHED}{TEMPLATE}",
        f"{FINISHED}class Base:\n    def spare(self):\n        raise NotImplementedError\n",
        FINISHED.replace("def posterior():\n    return 1", "@singledispatch\ndef posterior(x):\n    pass"),
        f"x = (1,\n{FINISHED}",
        "from first_try import *",
    ],
)
def test_finished_work_is_not_taken_for_a_template(read, work):
    drafts = {"first_try.py": FINISHED.replace("1", "2").encode()}
    submission = read({"naive_bayes.py": work.encode()} | drafts, defines=TASKS)
    assert submission.files["naive_bayes.py"] == work.encode()


@pytest.mark.parametrize("template", ["naive_bayes.py", "naive_bayes (1).py"])
def test_a_second_download_of_the_template_is_no_rival(read, template):
    files = dict.fromkeys(["naive_bayes.py", "naive_bayes (1).py"], FINISHED.encode())
    submission = read(files | {template: TEMPLATE.encode()}, defines=TASKS)
    assert submission.files == {"naive_bayes.py": FINISHED.encode()}


def test_staff_hear_of_work_that_is_spread_over_files(read):
    submission = read({"q1.py": CODE, "q2.py": b"class Model: pass"}, defines=TASKS)
    assert ["q1.py, q2.py" in note.text for note in submission.notes if note.needs_staff] == [True]


def test_a_file_is_read_by_what_it_holds(read):
    source = read({"naive_bayes.py": notebook(FINISHED), "decision_tree.ipynb": CODE}).files
    assert FINISHED.encode() in source["naive_bayes.py"]
    assert source["decision_tree.py"] == CODE


def cells(*pairs):
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in pairs]}).encode()


@pytest.mark.parametrize(
    ("kind", "text", "code", "is_taken"),
    [
        ("raw", FINISHED, "", True),
        ("markdown", FINISHED, TEMPLATE, True),
        ("markdown", f"Mine:\n```python\n{FINISHED}```", "", True),
        ("markdown", f"Make this faster:\n```python\n{FINISHED}```", TEMPLATE, False),
        ("raw", FINISHED, FINISHED.replace("1", "2"), False),
        ("markdown", f"The class below is my answer.\n{FINISHED}", "", False),
    ],
)
def test_work_in_a_text_cell_is_run_only_if_the_code_cells_lack_it(read, kind, text, code, is_taken):
    submission = read({"naive_bayes.ipynb": cells(("code", code), (kind, text))}, defines=TASKS)
    assert (FINISHED.encode() in submission.files["naive_bayes.py"]) == is_taken
    assert ("Cell 2 is not a code cell" in said(submission)) == is_taken


def test_a_notebook_s_own_files_are_found(read):
    work = notebook("%%writefile tools.py\nx = 1", "%run more.py")
    files = read({"naive_bayes.ipynb": work, "lib/more.py": CODE}).program
    assert (files["tools.py"], files["more.py"]) == (b"x = 1", CODE)


def test_a_notebook_is_never_compiled_outside_the_sandbox(read, monkeypatch):
    read({"naive_bayes.ipynb": notebook("x = 1")})  # so that the imports are done
    with monkeypatch.context() as patch:
        patch.delattr("builtins.compile")
        submission = read({"naive_bayes.ipynb": notebook("%ls\nx = (")})
    assert submission.files["naive_bayes.py"].endswith(b"pass  # IPython: %ls\nx = (\n")


def test_documents_are_kept_for_staff_and_not_given_to_the_program(read, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1000)
    answered = [
        {"cell_type": "markdown", "source": "Because"},
        {"cell_type": "code", "outputs": ["x" * 1000]},
    ]
    documents = {"essay.PDF": b"1", "plots/loss.png": b"2", "answers.md": b"3"}
    work = {"hw/naive_bayes.ipynb": json.dumps({"cells": answered}).encode(), "q3.txt": b"4"}
    submission = read(work | documents | {"scan.pdf": bytes(1001)})
    assert set(submission.program) == {"naive_bayes.py", "q3.txt"}
    assert documents.items() <= submission.files.items()
    assert json.loads(submission.files["naive_bayes.ipynb"])["cells"][0] == answered[0]
    assert [note.text[:8] for note in submission.notes if note.needs_staff] == ["scan.pdf"]


def tarred(files, mode="w:gz", format=tarfile.PAX_FORMAT):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode=mode, format=format) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.size = (
                (tarfile.SYMTYPE, 0) if content is None else (tarfile.REGTYPE, len(content))
            )
            archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


@pytest.mark.parametrize("format", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT])
@pytest.mark.parametrize(("name", "mode"), [("a.tar", "w"), ("a.tgz", "w:gz"), ("a.tar.gz", "w:bz2")])
def test_a_tar_file_is_read(read, name, mode, format):
    folder = "./" + "é" * 60
    files = {f"{folder}/naive_bayes.py": CODE, f"{folder}/u.py": OTHER, f"{folder}/decision_tree.py": None}
    assert read({name: tarred(files, mode, format)}).files == {"naive_bayes.py": CODE, "u.py": OTHER}


@pytest.mark.parametrize(
    ("reason", "content"),
    [
        ("damaged", lambda: tarred({"naive_bayes.py": CODE})[:60]),
        ("damaged", lambda: tarred({"naive_bayes.py": CODE * 40}, "w")[:1100]),
        ("damaged", lambda: b"text" * 200),
        ("outside", lambda: tarred({"../naive_bayes.py": CODE})),
        ("unpacked", lambda: tarred({"data": bytes(100_000)})),
    ],
)
def test_a_bad_tar_file_is_refused_with_its_reason(read, monkeypatch, reason, content):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 50_000)
    with pytest.raises(Refused, match=reason):
        read({"work.tar.gz": content()})
