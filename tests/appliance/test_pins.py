import os
import sys
import time
from contextlib import ExitStack, closing

import pytest
from gpiozero import Device, DigitalOutputDevice

from ishara.core.commands import Acknowledge, PartState, Presence, Press
from ishara.core.errors import IsharaError
from ishara.core.view import View
from ishara.outputs import pins
from ishara.outputs.pins import Pins, claim_pins
from ishara.settings.pins import PinSettings
from scripts.benchmarks.rig import wait_until

WORKING = PartState("pins", None)


def test_each_button_posts_its_command_once_and_is_debounced(gpio):
    posted, numbers = [], dict(zip(pins.BUTTONS, range(5, 11), strict=True))
    with ExitStack() as stack:
        claim_pins(PinSettings(**numbers), posted.append, stack)
        for number in numbers.values():
            assert gpio.pin(number).bounce > 0
            gpio.pin(number).drive_low()
            gpio.pin(number).drive_high()
    assert posted == [*map(Press, ("speak", "undo", "clear", "next_pack", "call_staff")), Acknowledge()]


def test_the_presence_sensor_posts_its_first_state_and_each_change(gpio):
    posted = []
    with ExitStack() as stack:
        claim_pins(PinSettings(presence_sensor=17), posted.append, stack)
        gpio.pin(17).drive_high()
        gpio.pin(17).drive_low()
    assert posted == [Presence(False), Presence(True), Presence(False)]


def test_the_buzzer_rings_until_staff_acknowledge_and_the_led_blinks_at_a_fault(gpio, monkeypatch):
    monkeypatch.setattr(pins, "BEAT_S", 0.005)
    led, buzzer = gpio.pin(12), gpio.pin(22)
    with closing(Pins(PinSettings(led=12, buzzer=22), lambda command: None)) as output:
        output.publish((), View(None, faults=("camera",)))
        wait_until(lambda: len(led.states) > 6)
        assert len(buzzer.states) == 1
        output.publish((), View(None, staff="called"))
        wait_until(lambda: len(buzzer.states) > 6)
        output.publish((), View(None, staff="coming"))
        wait_until(lambda: stays(lambda: led.state and not buzzer.state))


def stays(condition):
    return all(condition() and not time.sleep(0.005) for _ in range(30))


def test_a_pin_in_use_is_a_fault_until_it_is_free(gpio, monkeypatch):
    monkeypatch.setattr(pins, "RETRY_S", 0.02)
    posted, rival = [], DigitalOutputDevice(12)
    with closing(Pins(PinSettings(undo_button=6, led=12), posted.append)):
        assert "GPIO12" in wait_until(lambda: posted)[0].problem
        rival.close()
        wait_until(lambda: WORKING in posted)
        gpio.pin(6).drive_low()
    assert posted[-1] == Press("undo")


def test_without_lgpio_there_is_an_error_and_no_fallback(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path)})
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.setitem(sys.modules, "lgpio", None)
    with pytest.raises(IsharaError, match="python3-lgpio"), ExitStack() as stack:
        claim_pins(PinSettings(led=12), print, stack)
    assert os.access(os.environ["LG_WD"], os.W_OK)
