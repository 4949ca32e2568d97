"""Dates and times as people and learning platforms write them."""

import re
from datetime import datetime

_MONTHS = "january february march april may june july august september october november december"
_CLOCK = re.compile(
    r"(?:[ ,]+(?:at )?|t)(?P<hour>\d{1,2})(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?|(?= ?[ap]))"
    r" ?(?:(?P<half>[ap])\.?m\.?)? ?(?:utc|gmt|z)??(?P<zone>z|utc|gmt|[+-]\d\d(?::?\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")


def parse_time(text: str) -> datetime:
    """Without a zone unless the text gives one. A date alone means the last minute of that day."""
    plain = _WEEKDAY.sub("", " ".join(text[:100].lower().split()))
    clock = _CLOCK.search(plain)
    date = plain[: clock.start()] if clock else plain
    readings = _dates(date)
    if len(readings) > 1:
        raise ValueError(f"{text!r} could be day first or month first. Write it like 2026-03-01 23:59.")
    try:
        ((year, month, day),) = readings
        if not 1990 < year < 2200:
            raise ValueError
        return datetime.fromisoformat(f"{year}-{month:02}-{day:02}T{_iso_clock(clock) if clock else '23:59'}")
    except ValueError:
        raise ValueError(f"{text!r} is not a date and time. Write it like 2026-03-01 23:59.") from None


def known_time(text: str) -> datetime | None:
    """For a platform's times, which may be absent or in a language that we do not read."""
    try:
        return parse_time(text)
    except ValueError:
        return None


def _iso_clock(clock: re.Match[str]) -> str:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    zone = "Z" if (clock["zone"] or "").isalpha() else clock["zone"] or ""
    return f"{hour:02}:{clock['minute'] or '00'}:{clock['second'] or '00'}{zone}"


def _dates(text: str) -> set[tuple[int, int, int]]:
    """Every (year, month, day) that the text could mean."""
    match = re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text)
    if match:
        return {(int(match[1]), int(match[2]), int(match[3]))}
    match = re.fullmatch(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})", text)
    if match:
        first, second = int(match[1]), int(match[3])
        orders = [(second, first)] if match[2] == "." else [(second, first), (first, second)]
        return {(int(match[4]), month, day) for month, day in orders if month <= 12}
    day, word = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<month>[a-z]{3,9})\.?"
    for order in (f"{day}[ -]{word}", f"{word} {day}"):
        match = re.fullmatch(order + r",?[ -](?P<year>\d{4})", text)
        if match:
            months = [at for at, name in enumerate(_MONTHS.split(), 1) if name.startswith(match["month"])]
            return {(int(match["year"]), month, int(match["day"])) for month in months}
    return set()
