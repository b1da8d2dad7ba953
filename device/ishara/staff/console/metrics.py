"""A terminal's counts and health for Prometheus. No label holds anything that was said."""

from collections.abc import Callable

from aiohttp import web
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Info,
    ProcessCollector,
    disable_created_metrics,
)
from prometheus_client.exposition import choose_encoder

from ishara import __version__
from ishara.core.events import Event
from ishara.core.view import View
from ishara.outputs.privacy import disclose

DELAY_STEPS_S = (0.1, 0.2, 0.3, 0.5, 1.0, 2.0)
# A rate of change needs a series that is there before its first event.
EXPECTED_EVENTS = ("visit", "sign", "word", "rejection", "undo", "call", "acknowledged", "reply", "fault")
HEALTH = {
    "frames_per_s": ("ishara_frames_per_second", "Frames read a second", 1.0),
    "frame_ms": ("ishara_frame_seconds", "Time spent on a frame", 0.001),
    "temperature_c": ("ishara_temperature_celsius", "The processor's temperature", 1.0),
    "under_voltage": ("ishara_under_voltage", "1 while the power supply is too weak", 1.0),
}


class Metrics:
    def __init__(
        self, name: str, terminal_id: str, view: Callable[[], View | None], open_calls: Callable[[], int]
    ) -> None:
        self._view = view
        disable_created_metrics()  # they would double the series
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        about = Info("ishara", "Which terminal this is", registry=registry)
        about.info({"name": name, "terminal": terminal_id, "version": __version__})
        self._events = Counter("ishara_events", "Events, by kind", ["event"], registry=registry)
        for kind in EXPECTED_EVENTS:
            self._events.labels(kind)
        self._marks = Counter("ishara_marks", "Words that staff marked", ["verdict"], registry=registry)
        self._delay = Histogram(
            "ishara_sign_delay_seconds",
            "From a formed sign to the screen",
            buckets=DELAY_STEPS_S,
            registry=registry,
        )
        self._faults = Gauge("ishara_fault", "1 for each part that has failed", ["part"], registry=registry)
        self._parts = {"camera", "display", "speaker", "log"}
        Gauge("ishara_open_calls", "Calls that wait for staff", registry=registry).set_function(open_calls)
        self._health: dict[str, Gauge] = {}  # each appears with its first reading

    def add(self, event: Event) -> None:
        fields = disclose(event, "counts")
        self._events.labels(fields["event"]).inc()
        if "delay_s" in fields:
            self._delay.observe(fields["delay_s"])
        if fields["event"] == "mark" and fields["right"] is not None:
            self._marks.labels("right" if fields["right"] else "wrong").inc()
        if fields["event"] == "health":
            fields.setdefault("under_voltage", False)
            for field in fields.keys() & HEALTH.keys():
                name, meaning, scale = HEALTH[field]
                if field not in self._health:
                    self._health[field] = Gauge(name, meaning, registry=self._registry)
                self._health[field].set(fields[field] * scale)

    async def serve(self, request: web.Request) -> web.Response:
        failed = view.faults if (view := self._view()) else ()
        self._parts.update(failed)
        for part in self._parts:
            self._faults.labels(part).set(part in failed)
        encode, content_type = choose_encoder(request.headers.get("Accept", ""))
        return web.Response(body=encode(self._registry), headers={"Content-Type": content_type})
