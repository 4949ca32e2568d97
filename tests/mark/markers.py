"""A term with a written question, and a tab of the marking page without the browser."""

import json

from grader.marking.app import MarkingApp
from tests.lms.classes import ESSAY, Office

NAMES = {"ada": "Ada Quill", "ben": "Ben Reed", "cy": "Cy Stone"}


def work(user, essay="It overfits.", fit=20):
    return {f"{user}/lab.py": f'fit = {fit}\nessay = """\n{essay}\n"""\n'.encode()}


def office_in(folder, files=None):
    roster = "name,username\n" + "".join(f"{name},{user}\n" for user, name in NAMES.items())
    usual = work("ada") | work("ben", fit=10) | work("cy", fit=30)
    return Office(folder, task=ESSAY).grade(usual | (files or {}), roster)


def notebook(*cells):
    return json.dumps({"nbformat": 4, "metadata": {}, "cells": cells}).encode()


def cell(source, kind="markdown", **fields):
    return {"cell_type": kind, "source": source, "metadata": {}, **fields}


class Tab:
    """It has a server of its own, as if `grader mark` had been started twice."""

    def __init__(self, out, **options):
        self.app = MarkingApp(out, **options)
        self.client = self.app.test_client()
        self.client.environ_base["HTTP_X_TOKEN"] = self.app.guard.token

    def get(self, name, **query):
        return self.client.get(f"/api/{name}", query_string=query).json

    def rows(self, queue):
        return self.get("overview", queue=queue)["queue"]["rows"]

    def open(self, user=None, task="essay", id=None):
        if user:
            (student,) = (each for each in self.get("students") if each["label"] == NAMES[user])
            id = f"lab.{task}/{student['id'].removeprefix('student:')}"
        reply = self.get("entry", id=id)
        self.panel, self.html = reply["panel"], reply["html"]
        return self

    def post(self, name, **fields):
        change = {"entry": self.panel["id"], "seen": self.panel["version"], **fields}
        reply = self.client.post(f"/api/{name}", json=change).json
        self.panel, self.said = reply.get("panel", self.panel), reply.get("error") or reply["conflict"]
        return self

    def give(self, score, comment="", items=()):
        """With items, the score is the one that the page has worked out from them."""
        marking = {"score": None if items else score, "items": items, "comment": comment}
        return self.post("mark", marking=marking, score=score)

    def item(self, id, text, points):
        old = next((item for item in self.panel["rubric"] if item["id"] == id), None)
        return self.post("rubric", old=old, new=text and {"id": id, "text": text, "points": points})


def published(office, column="lab.essay"):
    with office.term() as term:
        office.last = term.publish()
    return list(office.column(column).values())
