"""`grader mark`: the page for all that needs a person.

`markbook` holds the marks, `rubric` their arithmetic and `exchange` their sheet. `queues`, `panel` and
`viewer` are the left, right and middle of the page, which `app` serves and `guard` protects.
"""
