"""The open word in one sign language, whether it is spelled or signed, and which of the two it is."""

import math
import operator
from collections.abc import Sequence
from functools import reduce

from ishara.core.events import Cancel, Event, Sign, Undo
from ishara.core.observation import Needs, Observation
from ishara.dialogue.message import Utterance
from ishara.hands.attention import Focus
from ishara.hands.gestures import gesture_of, gestures_among
from ishara.hands.posture import Posture
from ishara.hands.trail import Trail
from ishara.packs.manifest import SignSpec
from ishara.packs.pack import Pack
from ishara.recognition.speller import LEAD_IN_S, MAX_LETTERS, Speller
from ishara.recognition.words.spotter import Spotted, Spotter
from ishara.settings import Settings
from ishara.spelling.decoder import Decoded, Decoder

Outcome = Event | Utterance  # an Utterance is a word that has ended and is to be spoken

# A word sign is not believed where its time holds this many letters, or this much of it is one still letter.
SPELLING_LETTERS, STILL_SHARE = 3, 0.7
SHAKE_LEAD_IN_S = 1.5  # a shake is known only after a few turns


class Composer:
    def __init__(self, packs: Sequence[Pack], settings: Settings, site_words: Sequence[str]) -> None:
        self.packs = tuple(packs)
        language = packs[0].manifest.language
        self.language = language.prompts.sign_language or language.sign_language  # as its users write it
        self._words = settings.words
        self._voice = language.voice
        self._spotters = {pack: Spotter(pack) for pack in packs if pack.manifest.spotting}
        self._speller = None
        needs = [spotter.needs for spotter in self._spotters.values()]
        if still := [pack for pack in packs if pack not in self._spotters]:
            decoder = Decoder(still, site_words, settings.conversation.patterns)
            self._speller = Speller(still, decoder, settings.conversation.hold_s)
            needs += [classifier.needs for classifier in self._speller.alphabet.classifiers]
        self.needs: Needs = reduce(operator.or_, needs)
        self.two_handed = bool(self._speller and self._speller.hand_count > 1)  # its letters, that is
        self.gesture_signs = gestures_among(sign for pack in still for sign in pack.manifest.signs)
        self._signed: tuple[Utterance, ...] = ()  # one word sign, or close ones to choose from
        self._raised_s = -math.inf  # when the hand last came up
        self.signing = False  # in the newest frame
        self.undo_asked = False  # by a pack's own sign, in the newest frame

    @property
    def _decoded(self) -> Decoded | None:
        return self._speller.decoded if self._speller else None

    @property
    def is_open(self) -> bool:
        return bool(self._signed or (self._speller and self._speller.holds))

    @property
    def text(self) -> str:
        """A word sign stays in front of letters until they prove to be a word of their own."""
        signed = self._signed[0].text if self.is_word_sign else ""
        return f"{signed} {self._decoded.text}".lstrip() if self._decoded else signed

    @property
    def is_word_sign(self) -> bool:
        return len(self._signed) == 1

    @property
    def awaits_choice(self) -> bool:
        return len(self._signed) > 1

    @property
    def speakable(self) -> bool:
        return self.is_word_sign or bool(self._speller and self._speller.deliberate)

    @property
    def offers(self) -> tuple[str, ...]:
        if self.awaits_choice:
            return tuple(word.text for word in self._signed)
        return tuple(self._decoded.offers) if self._decoded else ()

    @property
    def in_doubt(self) -> bool:
        return self.awaits_choice or bool(self._decoded and self._decoded.unsure)

    @property
    def held(self) -> tuple[str, float]:
        """The sign that the hand seems to be making, and its progress."""
        if self._speller:
            smoother = self._speller.reader.smoother
            if smoother.forming and smoother.progress:
                return self._speller.alphabet.written(smoother.forming.sign), smoother.progress
            if self.signing and self._decoded and smoother.given:
                return self._speller.alphabet.written(smoother.given.sign), 1.0
        return "", 0.0

    def take_over(self, old: "Composer", now_s: float) -> None:
        """The old packs' open word can no longer grow, but it can be undone, and is spoken as usual."""
        self._signed = tuple(word for word in old.finish(now_s) if isinstance(word, Utterance))[-1:]

    def begin_frame(self, time_s: float, just_raised: bool) -> None:
        self.signing = self.undo_asked = False
        if just_raised:
            self._raised_s = time_s

    def spell(
        self, now_s: float, elapsed_s: float, observation: Observation, focus: Focus, trail: Trail
    ) -> list[Outcome]:
        if self._speller is None:
            return []
        events, role = self._speller.step(now_s, elapsed_s, observation, focus, trail)
        self.signing = role is not None or self._speller.holding(observation.time_s)
        self.undo_asked = role == "undo"
        outcomes: list[Outcome] = [*events]
        if role == "space" or len(self._speller.holds) >= MAX_LETTERS:
            return outcomes + self.finish(now_s, asked=role == "space")
        return self._end_signed() + outcomes if self._signed and self._speller.deliberate else outcomes

    def spot(self, now_s: float, observation: Observation | None, focus: Focus) -> list[Outcome]:
        """With no observation, the input has ended."""
        outcomes: list[Outcome] = []
        for pack, spotter in self._spotters.items():
            spotted = spotter.step(observation, focus.near_hands) if observation else spotter.finish()
            if spotted and not self._is_spelling(spotted):
                outcomes += self._take_signed(now_s, pack, spotted, focus)
        return outcomes

    def _is_spelling(self, spotted: Spotted) -> bool:
        if self._speller is None or not self._speller.deliberate:
            return False
        holds = [hold for hold in self._speller.holds if hold.end_s >= self._raised_s]
        earlier = any(hold.start_s < spotted.start_s - LEAD_IN_S for hold in holds)
        overlaps_s = (min(hold.end_s, spotted.end_s) - max(hold.start_s, spotted.start_s) for hold in holds)
        still = max(overlaps_s, default=0) > STILL_SHARE * (spotted.end_s - spotted.start_s)
        return earlier or still or len(holds) >= SPELLING_LETTERS

    def _take_signed(self, now_s: float, pack: Pack, spotted: Spotted, focus: Focus) -> list[Outcome]:
        replaces = False
        if self._speller:
            self._speller.withdraw(lambda hold: hold.end_s > spotted.start_s - LEAD_IN_S)
            replaces = self._speller.announcer.take_replacement()
            self._speller.restart(passing_over=focus.seen[0].posture if focus.seen else None)
        outcomes = self.finish(now_s)
        self._signed = tuple(self._utterance(pack, sign) for sign, _ in spotted.choices)
        self.signing = True
        if self.is_word_sign:
            sign, confidence = spotted.choices[0]
            name = pack.manifest.name
            outcomes.append(
                Sign(
                    time_s=now_s,
                    pack=name,
                    label=sign.label,
                    confidence=round(confidence, 4),
                    top=spotted.top,
                    replaces=replaces,
                )
            )
        return outcomes

    def _utterance(self, pack: Pack, sign: SignSpec) -> Utterance:
        text = self._words.phrase(sign.label, sign.written[0])
        spoken = self._words.phrase(sign.label, sign.spoken or text)
        return Utterance(text, spoken, pack.manifest.language.voice, (sign.label,), spelled=False)

    def _end_signed(self) -> list[Outcome]:
        """Close signs that nobody chose between are never spoken."""
        signed, self._signed = self._signed, ()
        return [*signed] if len(signed) == 1 else []

    def hand_gone(self, now_s: float) -> list[Event]:
        self.signing = False
        if self._speller is None:
            return []
        self._speller.restart()
        self._speller.settle()
        return self._speller.announcer.release(now_s) if self._decoded else []

    def drop_lead_in(self, since_s: float, gesture: str) -> None:
        """A hand on its way to a control may pause in a letter, such as the fist of a thumb down."""
        if self._speller:
            self._speller.withdraw(
                lambda hold: (
                    hold.start_s
                    > since_s - (SHAKE_LEAD_IN_S if gesture_of(hold.posture) == gesture else 2 * LEAD_IN_S)
                )
            )

    def start_afresh(self, posture: Posture | None) -> None:
        """The hand's present `posture` is no sign."""
        for spotter in self._spotters.values():
            spotter.reset()
        if self._speller:
            self._speller.restart(passing_over=posture)

    def finish(self, now_s: float, asked: bool = False) -> list[Outcome]:
        """Ends the open word. Letters that may have been chance are spoken only if the visitor `asked`."""
        outcomes = self._end_signed()
        if (speller := self._speller) is None:
            return outcomes
        speller.settle()
        if speller.decoded and (asked or speller.deliberate):
            return outcomes + self._end_spelled(now_s, speller, speller.decoded)
        return outcomes + self.cancel(now_s)

    def _end_spelled(self, now_s: float, speller: Speller, decoded: Decoded) -> list[Outcome]:
        signs = speller.announcer.release(now_s)
        word = Utterance(decoded.text, decoded.spoken, self._voice, speller.labels)
        speller.clear()
        return [*signs, word]

    def choose(self, now_s: float, offer: str) -> list[Outcome]:
        if chosen := [word for word in self._signed if word.text == offer]:
            self.cancel(now_s)
            return [chosen[0]]
        if self._speller and offer in self.offers:
            return self._end_signed() + self._end_spelled(
                now_s, self._speller, self._speller.decoder.accept(offer)
            )
        return []

    def undo(self, now_s: float) -> list[Event]:
        if self._speller and self._decoded:
            return [*self._speller.announcer.release(now_s), Undo(time_s=now_s, removed=self._speller.undo())]
        removed = self.text
        self.cancel(now_s)
        return [Undo(time_s=now_s, removed=removed)]

    def cancel(self, now_s: float) -> list[Event]:
        shown = bool(self.text or self._signed)
        self._signed = ()
        if self._speller:
            self._speller.clear()
        return [Cancel(time_s=now_s)] if shown else []
