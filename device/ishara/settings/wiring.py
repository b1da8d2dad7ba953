"""What must hold between the tables of the settings file."""

from ishara.settings import Settings


def call_carriers(settings: Settings) -> set[str]:
    """The outputs that can bring a call to staff."""
    ways = {"pins": settings.pins.buzzer, "console": settings.console.listen, "fleet": settings.fleet.broker}
    return {output for output, setting in ways.items() if setting}


def check_wiring(settings: Settings) -> None:
    pins = settings.pins
    uses: dict[int, str] = {}
    own = [(pin, f"pins.{key}") for key, pin in pins.wired.items()]
    for pin, use in (*settings.display.pins.items(), *settings.speech.pins.items(), *own):
        if uses.setdefault(pin, use) != use:
            raise ValueError(f"GPIO{pin} is both {uses[pin]} and {use}: move one of them to a free pin")
    if call_carriers(settings) - {"pins"}:
        return
    if pins.call_staff_button is not None and pins.buzzer is None:
        raise ValueError(
            "pins.call_staff_button would reach nobody: add pins.buzzer, a [console] or a [fleet]"
        )
    if pins.buzzer is not None and pins.acknowledge_button is None:
        raise ValueError("staff could never answer pins.buzzer: add pins.acknowledge_button")
