from hypothesis import strategies as st

from grader.authoring import Task

LISTS = st.fixed_dictionaries({"xs": st.lists(st.floats(-9, 9), min_size=1)})
Task("spread").check("values", "It is the largest less the smallest.", LISTS)
