"""A Result in the formats of CI services. Students read these, so none shows a hidden check's evidence."""

from grader.report.ci.classroom50 import classroom50_result
from grader.report.ci.github import github_annotations, github_summary
from grader.report.ci.gradescope import gradescope_results
from grader.report.ci.junit import junit_xml

__all__ = ["classroom50_result", "github_annotations", "github_summary", "gradescope_results", "junit_xml"]
