from grader.variants.ties import MAX_PATHS, TieBreaker

__all__ = ["MAX_PATHS", "TieBreaker"]
