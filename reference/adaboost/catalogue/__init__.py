"""Known mistakes, a module for each group of tasks. Constants hold the solution's text that they replace."""
