"""Times of day, and their zones."""

import re
import warnings
from datetime import datetime, timedelta
from functools import lru_cache

import pandas as pd

CLOCK = re.compile(r"(?:^|,? at |,? |T)(\d\d?:\d\d.*)$", re.ASCII)
# Such as `EDT`, `Europe/Paris`, `[Europe/Paris]` or `(Eastern Daylight Time)`.
_ZONE_NAME = re.compile(r" (?![AP]M$)[A-Z]{2,5}$| [A-Z]\w+/[A-Za-z_/-]+$| ?[(\[][^()\[\]]+[)\]]$")
# People mean by `GMT-4` a clock that is behind UTC. pandas would take it as ahead, as POSIX does.
_BEFORE_OFFSET = re.compile(r"(GMT|UTC) ?(?=[-+]\d)")
_SUMMER_TIME = re.compile(r"DT\b|\b([CEMW]ES[TZ]|BST)\b|Daylight|Summer")


@lru_cache(4096)
def time_of_day(clock: str) -> tuple[timedelta, timedelta] | None:
    """The time since midnight, and the offset from UTC.

    A name such as CST stands for several zones. Only the steps between times matter, so a zone that has only a name
    counts as UTC, and its summer time as an hour ahead.
    """
    if clock in ("24:00", "24:00:00"):
        return timedelta(days=1), timedelta()
    plain = _BEFORE_OFFSET.sub("", _ZONE_NAME.sub("", clock.replace("−", "-")))
    try:
        with warnings.catch_warnings(action="ignore"):
            time = pd.Timestamp(f"2000-01-01 {plain}".strip()).to_pydatetime()
        offset = time.utcoffset()
    except (ValueError, OverflowError):
        return None
    if offset is None:
        offset = timedelta(hours=1 if _SUMMER_TIME.search(clock) else 0)
    return time.replace(tzinfo=None) - datetime(2000, 1, 1), offset
