"""The known mistakes, by task."""
