"""The two ways in which a command can fail. Each message names the cause and the cure."""


class UsageError(Exception):
    """Wrong usage or configuration, which the user can put right."""

    exit_status = 2


class GraderError(Exception):
    """Our own failure. It never becomes a student's mark."""

    exit_status = 3
