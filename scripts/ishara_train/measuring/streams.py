"""Scoring videos as a visitor meets them: by the words that the device's own conversation speaks."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
from rapidfuzz.distance import Levenshtein

from ishara.core.commands import EndOfInput
from ishara.core.events import Event, Word
from ishara.core.observation import Observation
from ishara.dialogue.conversation import Conversation
from ishara.hands.attention import choose_hands
from ishara.hands.posture import Posture
from ishara.packs.manifest import NONE
from ishara.packs.pack import Pack
from ishara.settings import Settings
from ishara_train.sample import Sample

FORMED = 0.25  # palm lengths: a hand this close to the sign's final place and shape has formed it


@dataclass(frozen=True, slots=True)
class Playback:
    events: tuple[Event, ...]
    delays_s: tuple[float, ...]  # for each letter, from being formed to being in the word on the screen
    controls: int  # the times that a hand control fired
    length_s: float

    @property
    def words(self) -> list[Word]:
        return [event for event in self.events if isinstance(event, Word)]


class Mistake(msgspec.Struct, frozen=True):
    origin: str
    expected: str
    text: str


class StreamScores(msgspec.Struct, frozen=True, kw_only=True):
    videos: int  # that spell their label
    characters: int
    character_error: float | None  # edits over the labels' characters
    exact_words: float | None
    unspoken: float | None  # the share of those videos that gave no word at all
    median_delay_s: float | None
    silent_videos: int  # in which nothing should be spoken
    false_words: int  # spoken in those, or beyond the label's words in the others
    minutes_observed: float
    controls_fired: int
    mistakes: list[Mistake]


def retime(
    observations: Sequence[Observation], speed: float = 1.0, frames_per_s: float | None = None
) -> list[Observation]:
    """The clip played faster, and as a camera of at most `frames_per_s` would have seen it."""
    kept, last_tick = [], None
    for number, observation in enumerate(observations):
        time_s = observation.time_s / speed
        tick = int(time_s * frames_per_s + 1e-6) if frames_per_s else number
        if tick != last_tick:
            kept.append(replace(observation, time_s=time_s))
        last_tick = tick
    return kept


def _delay_s(observations: Sequence[Observation], shown: int) -> float:
    """Found from the landmarks alone, so that the conversation does not mark its own work."""
    final, formed_s = None, observations[shown].time_s
    for observation in (observations[number] for number in range(shown, -1, -1)):
        for hand in choose_hands(observation, 1):
            posture = Posture.measure(observation.time_s, observation.points_px(hand))
            final = final or posture
            if max(posture.moved(final), posture.reshaped(final)) > FORMED:
                return observations[shown].time_s - formed_s
            formed_s = observation.time_s
    return observations[shown].time_s - formed_s


def play(conversation: Conversation, observations: Sequence[Observation]) -> Playback:
    events: list[Event] = []
    delays_s, controls, before = [], 0, conversation.view
    for number, observation in enumerate(observations):
        step = conversation.step(observation.time_s, observation)
        events += step.events
        if len(step.view.word) > len(before.word):
            delays_s.append(_delay_s(observations, number))
        opened_menu = bool(step.view.menu) and not before.menu
        controls += opened_menu or (before.control, step.view.control) == ("undo", "cancel")
        before = step.view
    events += conversation.step(observations[-1].time_s, EndOfInput()).events
    return Playback(
        tuple(events), tuple(delays_s), controls, observations[-1].time_s - observations[0].time_s
    )


def _plain(text: str) -> str:
    return " ".join(text.replace("_", " ").casefold().split())


def score_streams(
    packs: Sequence[Pack],
    samples: Sequence[Sample],
    *,
    settings: Settings | None = None,
    silent: bool = False,
    speed: float = 1.0,
    frames_per_s: float | None = None,
) -> StreamScores:
    """A sample's label is its text. Nothing should be spoken for `none`, or for any sample if `silent`."""
    written = {sign.label: sign.written[0] for pack in packs for sign in pack.manifest.signs if sign.written}
    playbacks, mistakes, edits, lengths = [], [], [], []
    delays_s: list[float] = []
    false_words = unspoken = 0
    for sample in samples:
        playback = play(
            Conversation(packs, settings or Settings()), retime(sample.observations, speed, frames_per_s)
        )
        playbacks.append(playback)
        expected = "" if silent or sample.label == NONE else _plain(written.get(sample.label, sample.label))
        text = _plain(" ".join(word.text for word in playback.words))
        false_words += max(len(playback.words) - len(expected.split()), 0)
        if text != expected:
            mistakes.append(Mistake(sample.origin, expected, text))
        if expected:
            edits.append(Levenshtein.distance(expected, text))
            unspoken += not text
            lengths.append(len(expected))
            delays_s += playback.delays_s
    return StreamScores(
        videos=len(lengths),
        characters=sum(lengths),
        character_error=round(sum(edits) / sum(lengths), 4) if lengths else None,
        exact_words=round(edits.count(0) / len(edits), 4) if edits else None,
        unspoken=round(unspoken / len(edits), 4) if edits else None,
        median_delay_s=round(statistics.median(delays_s), 3) if delays_s else None,
        silent_videos=len(samples) - len(lengths),
        false_words=false_words,
        minutes_observed=round(sum(playback.length_s for playback in playbacks) / 60, 2),
        controls_fired=sum(playback.controls for playback in playbacks),
        mistakes=mistakes,
    )


def describe_streams(scores: StreamScores) -> list[tuple[str, str]]:
    """The figures in words, for the terminal and the card."""
    lines = []
    if scores.videos:
        lines += [
            ("Character error", f"{scores.character_error:.1%} of {scores.characters:,} characters"),
            ("Exact words", f"{scores.exact_words:.1%} of {scores.videos:,} videos"),
            ("Left unspoken", f"{scores.unspoken:.1%}"),
        ]
    if scores.median_delay_s is not None:
        lines.append(("Median delay to the screen", f"{scores.median_delay_s * 1000:.0f} ms"))
    return [
        *lines,
        ("False words", f"{scores.false_words:,} in {scores.minutes_observed:.1f} minutes"),
        ("Hand controls fired", f"{scores.controls_fired:,}"),
    ]
