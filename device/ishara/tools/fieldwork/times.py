"""Times as a report writes them: in this computer's time zone, and marked where the clock was not set."""

from datetime import datetime

from ishara.outputs.log.reader import Record

UNSET = "clock not set"


def local_time(at_s: float) -> str:
    return datetime.fromtimestamp(at_s).isoformat(" ", "seconds")


def marked_time(record: Record) -> str:
    return local_time(record.at) if record.clock_set else f"{local_time(record.at)} ({UNSET})"
