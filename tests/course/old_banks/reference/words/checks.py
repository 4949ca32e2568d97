from hypothesis import strategies as st

from grader.authoring import Task

words = st.lists(st.text("ab", max_size=3), max_size=4)
lengths = Task("lengths")
lengths.check("groups", "It groups the words.", st.fixed_dictionaries({"words": words}))
