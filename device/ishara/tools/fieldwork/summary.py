"""A report in a few lines, for the terminal and the top of the page."""

from ishara.tools.fieldwork.report import Report, Share
from ishara.tools.fieldwork.times import UNSET, duration

WEAKEST_LISTED = 5


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def describe_score(score: Share) -> str:
    assert score.interval_95 is not None
    low, high = score.interval_95
    basis = f"{score.right:,} of {score.attempts:,}; 95% interval {low:.0%} to {high:.0%}"
    return f"{score.accuracy:.1%} right ({basis})"


def findings(report: Report) -> list[tuple[str, str]]:
    """Headings and their facts; what the logs do not hold is left out."""
    period = f"{report.first} to {report.last}" if report.first else UNSET if report.events else "no events"
    use = [(report.visits, "visit"), (report.signs, "sign"), (report.words, "word")]
    slips = [(report.rejections, "rejection"), (report.undos, "undo")]
    lines = [
        ("Logs", f"{counted(len(report.by_terminal), 'terminal')}, {period}"),
        ("Use", ", ".join(counted(*pair) for pair in use + slips)),
    ]
    if report.trials.attempts:
        trials = report.trials
        lines.append(
            ("Prompted", f"{describe_score(trials)}, {trials.wrong:,} wrong, {trials.rejected:,} rejected")
        )
    scores = {
        "Weak signs": [(row.label, row.trials) for row in report.by_sign],
        "Lowest scores": [(row.participant, row.trials) for row in report.by_participant],
    }
    for heading, named in scores.items():
        missed = [(name, score) for name, score in named if score.right < score.attempts]
        weakest = sorted(missed, key=lambda pair: pair[1].accuracy or 0)[:WEAKEST_LISTED]
        if weakest:
            lines.append((heading, ", ".join(f"{name} ({s.right} of {s.attempts})" for name, s in weakest)))
    if report.marks.attempts:
        lines.append(("Staff's marks", describe_score(report.marks)))
    if report.calls:
        wait = f"; median wait {report.call_wait_s.median:.0f} s" if report.call_wait_s else ""
        lines.append(
            ("Calls", f"{report.calls:,} for staff{wait}; {report.unanswered_calls:,} never answered")
        )
    if report.replies:
        lines.append(
            ("Replies", f"{report.replies:,}, of which {report.undelivered_replies:,} not delivered")
        )
    if delay := report.delay_s:
        lines.append(
            ("Delay", f"median {delay.median * 1000:.0f} ms, 95% within {delay.high_95 * 1000:.0f} ms")
        )
    if (rate := report.frames_per_s) and (work := report.frame_ms):
        lines.append(
            ("Frames", f"median {rate.median:.1f} a second (idle included), {work.median:.1f} ms each")
        )
    if heat := [row.max_temperature_c for row in report.by_terminal if row.max_temperature_c is not None]:
        lines.append(("Temperature", f"at most {max(heat):.0f} °C"))
    if report.faults:
        parts = ", ".join(sorted({row.part for row in report.by_fault}))
        longest = duration(max(row.longest_s for row in report.by_fault))
        lines.append(("Faults", f"{report.faults:,}: {parts}; the longest lasted {longest}"))
    return lines


def cautions(report: Report) -> list[str]:
    terminals = report.by_terminal
    counts = {
        "Events logged while the clock was not set, so in order but not dated": report.unset_clock_events,
        "Torn or damaged lines passed over": report.damaged_lines,
        "Log files not here (dropped under the size cap, or moved)": sum(r.missing_files for r in terminals),
        "Health records with under-voltage (check the power supply)": sum(r.under_voltage for r in terminals),
    }
    return [f"{what}: {count:,}" for what, count in counts.items() if count]
