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


def report_times(meter, seconds, each_second=lambda now_s: None):
    return [now_s for now_s in seconds if each_second(now_s) or meter.poll(now_s, now_s)]


def test_health_spares_the_card_when_idle(pi):
    pace = Pace(0)
    meter = HealthMeter(pace, 0)
    assert report_times(meter, range(2000)) == [2, 902, 1802]
    assert report_times(meter, range(2000, 2130), lambda now_s: setattr(pace, "active_at_s", now_s)) == [
        2000,
        2060,
        2120,
    ]


def test_heat_and_under_voltage_are_reported_at_once(pi):
    meter = HealthMeter(Pace(0), 0)
    for _ in range(60):
        meter.note_frame(0.004)
    (first,) = meter.poll(2, 2)
    assert (first.frames_per_s, first.frame_ms, first.temperature_c, first.under_voltage) == (
        30,
        4,
        50,
        False,
    )
    pi.set(81)
    assert meter.poll(4, 4)[0].temperature_c == 81
    pi.set(81, under_voltage=True)
    assert meter.poll(6, 6)[0].under_voltage
    assert report_times(meter, range(7, 600), lambda now_s: pi.set(81, now_s % 4 == 0)) == []
