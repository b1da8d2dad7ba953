"""The one way from a frame to its outputs, which every command and the console build on."""

from collections.abc import Sequence
from functools import cached_property

from ishara.core.commands import Command
from ishara.core.events import Event
from ishara.core.observation import Frame, Observation
from ishara.dialogue.conversation import Conversation, Step
from ishara.outputs import Output
from ishara.vision.tracking.tracker import Tracker


class Pipeline:
    """Outputs are served in their order, so the log goes first. One thread feeds a pipeline."""

    def __init__(
        self, conversation: Conversation, outputs: Sequence[Output] = (), live: bool = False
    ) -> None:
        """`live` frames come in real time; see `Tracker`."""
        self.conversation = conversation
        self.outputs = outputs
        self._live = live

    @cached_property
    def tracker(self) -> Tracker:
        return Tracker(self._live)

    def feed(
        self, now_s: float, item: Frame | Observation | Command | None, extra: Sequence[Event] = ()
    ) -> Step:
        """Takes one step; None only lets time pass. `extra` events are published with the step's own."""
        if isinstance(item, Frame):
            item = self.tracker.track(item, self.conversation.needs)
        step = self.conversation.step(now_s, item)
        events = (*extra, *step.events)
        for output in self.outputs:
            output.publish(events, step.view)
        return step
