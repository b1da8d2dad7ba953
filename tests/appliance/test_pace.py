import pytest

from ishara.daemon.health import HealthMeter
from ishara.daemon.pace import Pace


def test_heat_sheds_frames_and_gives_them_back_only_once_cooler():
    pace, rates = Pace(0), []
    for temperature_c in (None, 74, 75, 73, 80, 78, 76, 71):
        pace.note_temperature(temperature_c)
        rates.append(round(1 / gap_s) if (gap_s := pace.frame_gap_s(0, 10)) else "all")
    assert rates == ["all", "all", 15, 15, 10, 10, 15, "all"]


def test_fewer_frames_are_taken_while_nobody_is_there():
    pace = Pace(0)
    assert pace.frame_gap_s(5, 10) == 0
    assert pace.frame_gap_s(60, 10) == pytest.approx(0.1)
    pace.vacant = True
    assert pace.frame_gap_s(60, 10) == pytest.approx(0.25)
    pace.active_at_s = 60  # a hand outranks the sensor
    assert pace.frame_gap_s(60, 10) == 0


def play(meter, pace, start_s, end_s, in_use=False):
    """Ten frames a second while idle, and 25 otherwise. Gives the events."""
    events, now_s = [], start_s
    while now_s < end_s:
        if in_use:
            pace.active_at_s = now_s
        meter.note_frame(now_s, 0.004)
        events += meter.poll(now_s, now_s)
        now_s += 0.1 if pace.is_idle(now_s) else 0.04
    return events


def test_health_spares_the_card_when_idle_and_gives_the_rate_in_use(pi):
    pace = Pace(0)
    meter = HealthMeter(pace, 0)
    events = play(meter, pace, 0, 2000) + play(meter, pace, 2000, 2130, in_use=True)
    assert [event.time_s for event in events] == pytest.approx([2, 902, 1802, 2000, 2060, 2120], abs=6)
    assert [event.frames_per_s for event in events[:3] + events[4:]] == [25, 25, 10, 25, 25]
    assert (events[0].frame_ms, events[0].temperature_c, events[0].under_voltage) == (4, 50, False)


def test_heat_and_under_voltage_are_reported_at_once(pi):
    pace = Pace(0)
    meter = HealthMeter(pace, 0)
    assert meter.poll(5, 5) == ()  # a slow start is no frame rate of 0
    assert play(meter, pace, 5, 8)
    pi.set(81)
    assert meter.poll(10, 10)[0].temperature_c == 81
    pi.set(81, under_voltage=True)
    assert meter.poll(12, 12)[0].under_voltage
    for now_s in range(13, 600):
        pi.set(81, under_voltage=now_s % 4 == 0)
        assert not meter.poll(now_s, now_s)
