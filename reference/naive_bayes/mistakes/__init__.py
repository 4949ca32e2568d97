"""Known mistakes, a file for each task."""
