"""What the terminal would make of a photo or a video."""

from collections import deque
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import msgspec

from ishara.core.commands import EndOfInput
from ishara.core.errors import IsharaError
from ishara.core.events import Event, Ranking, Rejection, Sign, Word
from ishara.core.observation import Observation
from ishara.core.pipeline import Pipeline
from ishara.dialogue.conversation import Conversation
from ishara.hands.attention import choose_hands
from ishara.inputs.cameras.files import is_photo, read_photo, read_video
from ishara.packs.pack import Pack
from ishara.readers.clips import ClipReader
from ishara.recognition.alphabet import Alphabet
from ishara.settings import Settings
from ishara.spelling.decoder import Decoder
from ishara.vision.photo import PhotoReader
from ishara.vision.tracking.tracker import Tracker

KEPT_FRAMES = 120  # with a hand, for ranking a video in which nothing was held


class Given(msgspec.Struct, frozen=True, omit_defaults=True):
    label: str
    confidence: float
    pack: str
    time_s: float | None = None


class Recognition(msgspec.Struct, frozen=True):
    file: str
    text: str = ""
    signs: Sequence[Given] = ()
    top: Ranking = ()
    error: str | msgspec.UnsetType = msgspec.UNSET


class Recognizer:
    """For one thread. A photo is read in the first pack's sign language, as a visit would begin."""

    def __init__(self, packs: Sequence[Pack]) -> None:
        self._packs = packs
        language = packs[0].manifest.language.sign_language
        first = [pack for pack in packs if pack.manifest.language.sign_language == language]
        self._still = [pack for pack in first if not pack.manifest.spotting]
        self._alphabet = Alphabet(self._still) if self._still else None
        self._clips = None if self._still else ClipReader(first[0])
        self._photo_needs = Conversation(packs, Settings()).needs

    @cached_property
    def _photos(self) -> PhotoReader:
        return PhotoReader()

    @cached_property
    def _tracker(self) -> Tracker:
        return Tracker()

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self._still, (), ())

    def recognize(self, file: str) -> Recognition:
        try:
            return self._photo(file) if is_photo(Path(file)) else self._video(file)
        except IsharaError as error:
            return Recognition(file, error=str(error))

    def _photo(self, file: str) -> Recognition:
        if self._alphabet is None:
            raise IsharaError(f"{file} is a photo, but this pack's signs move: give a video or another pack.")
        return self._still_sign(
            file, self._alphabet, self._photos.observe(read_photo(Path(file)), self._photo_needs)
        )

    def _still_sign(self, file: str, alphabet: Alphabet, observation: Observation) -> Recognition:
        if not observation.hands:
            return Recognition(file)
        glance = alphabet.read(observation, choose_hands(observation, self._photo_needs.hands))
        top = tuple(
            (alphabet.signs[i].label, round(float(glance.scores[i]), 4))
            for i in (-glance.scores).argsort()[:5]
        )
        if glance.sureness < 1:
            return Recognition(file, top=top)
        sign = alphabet.signs[glance.best]
        text = (
            self._decoder.decode([alphabet.slot(glance.best, glance.scores)[:1]]).text if sign.written else ""
        )
        given = Given(sign.label, round(glance.confidence, 4), alphabet.pack_names[glance.best])
        return Recognition(file, text, [given], top)

    def _video(self, file: str) -> Recognition:
        pipeline = Pipeline(Conversation(self._packs, Settings()))
        self._tracker.forget()
        events: list[Event] = []
        with_hands: deque[Observation] = deque(maxlen=1 if self._alphabet else KEPT_FRAMES)
        for frame in read_video(Path(file)):
            observation = self._tracker.track(frame, pipeline.conversation.needs)
            events += pipeline.feed(frame.time_s, observation).events
            if observation.hands:
                with_hands.append(observation)
        events += pipeline.feed(frame.time_s, EndOfInput()).events
        signs: list[Sign] = []
        for sign in (event for event in events if isinstance(event, Sign)):
            signs[len(signs) - sign.replaces :] = [sign]
        ranked: list[Sign | Rejection] = [
            *signs,
            *(event for event in events if isinstance(event, Rejection)),
        ]
        return Recognition(
            file,
            " ".join(event.text for event in events if isinstance(event, Word)),
            [Given(sign.label, sign.confidence, sign.pack, round(sign.time_s, 3)) for sign in signs],
            ranked[0].top if ranked else self._rank(file, with_hands),
        )

    def _rank(self, file: str, observations: Sequence[Observation]) -> Ranking:
        if not observations:
            return ()
        if self._alphabet:
            return self._still_sign(file, self._alphabet, observations[-1]).top
        reading = self._clips.read(list(observations)) if self._clips else None
        return reading.top() if reading else ()
