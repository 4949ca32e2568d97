"""Explaining failures. Only `mending` bears on a mark: through reruns, and `near_miss_share`."""
