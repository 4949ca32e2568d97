collect_ignore = ["course"]  # its tests are for the grader to run
