"""Right answers, their working and the rules for cases: a module for each group of tasks."""
