"""Views of a Result: the HTML report, terminal feedback, the class page and CI formats."""
