"""`grader new`: an assignment from its solution. Start reading at assignment.py.

The stages, each of which returns what the next one takes:

1. solution.py reads the files, or masters/ imports them from a notebook of otter or nbgrader.
2. tasks.py finds the tasks, and what each builds on.
3. examples.py runs the author's example calls, which recorder.py notes.
4. drafting.py gives each task its checks. A call becomes a probe and a case (probes.py), calls of one form
   are tried together (forms.py), and they give the inputs to draw (inference/) and the options (options.py).
5. checks_file.py and course_folder.py write the files, and summary.py tells the author.
"""
