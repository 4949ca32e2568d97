from grader.course.freshness import files_digest, listed_data

__all__ = ["files_digest", "listed_data"]
