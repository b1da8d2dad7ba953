"""The one decoder. It keeps its best guess open until the words are taken, so nothing needs repair."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from ishara.core.events import Ranking, Sign
from ishara.decoder.alphabet import Alphabet
from ishara.decoder.hypothesis import Guess, Hypothesis, Utterance
from ishara.decoder.lexicon import Lexicon, Spelling
from ishara.decoder.offers import choices, is_word_sign, spelled_offers
from ishara.decoder.script import fold, write
from ishara.decoder.search import BEAM, MEMORY_S, WHATEVER, Closed, Route, Search, Token, best_of_each
from ishara.decoder.twins import twin_signs
from ishara.decoder.weighing import Scales
from ishara.decoder.word_signs import WordSigns
from ishara.packs.decoding import Decoding
from ishara.packs.pack import Pack
from ishara.readers.evidence import Evidence
from ishara.readers.moments import LOOK_AHEAD, STEP_S, Moment


class Beam(NamedTuple):
    """Each list has the best route first."""

    time_s: float
    open: list[Route]
    closed: list[Route]  # between words
    ended: list[Route]  # all of them, were the signing to end here

    @property
    def best(self) -> Route:
        return max([self.closed[0], *self.open[:1]], key=lambda route: route.score)


def _guess(text: str, token: Token) -> Guess:
    return Guess(text, token.letter.sign.label if is_word_sign(token) else "")


class Decoder:
    """For the packs of one sign language."""

    def __init__(
        self, labels: Mapping[Pack, Sequence[str]], lexicon: Lexicon, decoding: Decoding | None = None
    ) -> None:
        """`labels` are those of each pack's reader. The first pack that spells sets the weights."""
        spelling = [pack.manifest for pack in labels if not pack.manifest.spotting]
        self._decoding = decoding or (spelling[0].decoding if spelling else None) or Decoding()
        self._alphabet, self._lexicon, self._twins = Alphabet(labels), lexicon, twin_signs(list(labels))
        self._scales, self._search = Scales(self._alphabet, self._decoding), Search(lexicon, self._decoding)
        self._word_signs = WordSigns()
        self._beams = deque([Beam(0.0, [], [Route()], [Route()])], maxlen=round(MEMORY_S / STEP_S))
        self._shown_s: dict[float, float] = {}  # from when a sign began to when it was in the best guess
        self._hypothesis: Hypothesis | None = None

    def step(self, moment: Moment, evidence: Sequence[Evidence]) -> None:
        beam, search, time_s = self._beams[-1], self._search, moment.time_s
        beat = self._scales.weigh(moment, [each for each in evidence if each.since_s is None])
        recent = [route for route in beam.open if route.waits or time_s - route.signed_s < MEMORY_S]
        routes = best_of_each(search.advance([beam.closed[0], *recent], beat), BEAM)
        spans = [
            (each.since_s, self._scales.weigh_span(moment, each))
            for each in evidence
            if each.since_s is not None
        ]
        signed = self._word_signs.advance(moment, spans, self._best_at)
        self._keep(time_s, [*beam.closed, *routes, *signed])
        for token in self._beams[-1].best.tokens[-1:]:
            self._shown_s.setdefault(token.since_s, time_s + LOOK_AHEAD * STEP_S)

    def pass_over(self, moment: Moment) -> None:
        """Time goes by for a hand that works a control."""
        self._beams[-1] = self._beams[-1]._replace(time_s=moment.time_s)

    def _keep(self, time_s: float, routes: Iterable[Route]) -> None:
        opened: list[Route] = []
        closed: list[Route] = []
        holding: list[Route] = []
        for route in routes:
            if route.tokens or route.holding:
                opened.append(route)
            (holding if route.holding else closed).extend(self._search.close(route))
        opened.sort(key=lambda route: -route.score)
        closed = best_of_each(closed, BEAM // 4) or [Route(-1e9)]
        self._beams.append(Beam(time_s, opened, closed, best_of_each(closed + holding, BEAM // 4)))
        self._hypothesis = None

    def _best_at(self, time_s: float) -> Route | None:
        return next((beam.ended[0] for beam in reversed(self._beams) if beam.time_s <= time_s), None)

    @property
    def top(self) -> Ranking:
        """The likeliest signs of the last moment."""
        return self._alphabet.top(self._scales.scores)

    @property
    def hypothesis(self) -> Hypothesis:
        if self._hypothesis is None:
            self._hypothesis = self._describe(self._beams[-1])
        return self._hypothesis

    def _words_of(self, route: Route) -> list[Closed]:
        """With its open word, as far as that has got."""
        if not route.tokens:
            return list(route.words)
        whole = self._lexicon.spellings(route.key, route.letters, route.listed_only) if route.key else []
        spelling = whole[0] if whole else Spelling(0.0, write([route.letters], self._lexicon.language), False)
        return [*route.words, Closed(spelling, route.tokens)]

    @staticmethod
    def _is_sure(word: Closed) -> bool:
        return bool(word.spelling.text) and not choices(word)

    def _guesses(self, words: Iterable[Closed]) -> tuple[Guess, ...]:
        return tuple(_guess(word.spelling.text, word.tokens[0]) for word in filter(self._is_sure, words))

    def _describe(self, beam: Beam) -> Hypothesis:
        best = beam.best
        if not (words := self._words_of(best)):
            return Hypothesis(meant=self._guesses(beam.ended[0].words))
        text, tokens = words[-1].spelling.text, words[-1].tokens
        if is_word_sign(tokens[0]):
            offers = [Guess(letter.sign.written[0], letter.sign.label) for letter in choices(words[-1])]
            in_doubt = bool(offers)
        else:
            rivals = [route for route in beam.ended if len(route.words) == len(words)] or [best]
            offers, in_doubt = spelled_offers(text, tokens, rivals, self._lexicon, self._twins)
        held = tokens[-1] if best.tokens and best.holding == tokens[-1].letter.sign.label else None
        return Hypothesis(
            shown=self._guesses(words),
            meant=self._guesses(beam.ended[0].words),
            offers=tuple(offers),
            in_doubt=in_doubt,
            held=(held.letter.text or held.letter.sign.label) if held else "",
            held_progress=round(held.best.probability, 1) if held else 0.0,
            signed_s=best.signed_s,
            signs=sum(len(word.tokens) for word in words),
        )

    def take(self, now_s: float, asked: bool = False, offer: str | None = None) -> list[Utterance]:
        """Ends the words. Those that may have been chance count only if the visitor `asked`, or chose."""
        beam = self._beams[-1]
        words = self._words_of(beam.best) if asked or offer else list(beam.ended[0].words)
        chosen = [self._utter(now_s, self._as_chosen(words.pop(), offer))] if offer and words else []
        utterances = [self._utter(now_s, word) for word in filter(self._is_sure, words)]
        self.clear()
        return utterances + chosen

    def _as_chosen(self, word: Closed, offer: str) -> Closed:
        if is_word_sign(token := word.tokens[0]):
            letter = next(letter for letter in choices(word) if letter.sign.written[0] == offer)
            return Closed(Spelling(0.0, offer, True), (token._replace(letter=letter),))
        key = fold(offer, self._lexicon.language)
        known = any(each.known and each.text == offer for each in self._lexicon.spellings(key, key, False))
        return Closed(Spelling(0.0, offer, known), word.tokens)

    def _utter(self, now_s: float, word: Closed) -> Utterance:
        text, tokens = (
            word.spelling.text,
            [token for token in word.tokens if token.letter.sign.role not in ("space", "undo")],
        )
        first = tokens[0].letter
        if first.sign.role == "word" or is_word_sign(tokens[0]):
            spoken = first.sign.spoken or text
        else:
            letters = [token.letter.text for token in tokens]
            key = fold(text, self._lexicon.language)
            spoken = self._lexicon.speak(
                text, letters if key == "".join(m.letter.key for m in tokens) else key, word.spelling.known
            )
        signs = tuple(self._sign(now_s, token) for token in tokens)
        return Utterance(text, spoken, first.pack.manifest.language.voice, signs, not is_word_sign(tokens[0]))

    def _sign(self, now_s: float, token: Token) -> Sign:
        hands = token.best.moment.hands
        observation, count = (
            hands.observation,
            max((net.hands for net in token.letter.pack.manifest.nets), default=1),
        )
        shown_s = self._shown_s.get(token.since_s, token.best.moment.time_s + LOOK_AHEAD * STEP_S)
        return Sign(
            time_s=now_s,
            pack=token.letter.pack.manifest.name,
            label=token.letter.sign.label,
            confidence=round(token.best.probability, 4),
            top=token.best.alphabet.top(token.best.scores),
            began_s=round(token.since_s, 4),
            delay_s=round(shown_s - token.since_s, 4),
            aspect=None if is_word_sign(token) else round(observation.aspect, 4),
            hands=() if is_word_sign(token) else tuple(hand.as_lists() for hand in hands.raised[:count]),
        )

    def clear(self) -> None:
        self._shown_s.clear()
        self._go_on_from(Route())

    def _go_on_from(self, route: Route, rivals: Sequence[Route] = ()) -> None:
        """Whatever the hand is doing just now has been dealt with."""
        time_s = self._beams[-1].time_s
        self._beams.clear()
        self._keep(time_s, [route._replace(holding=WHATEVER, waits=True, paused=0.0, alive=True), *rivals])
        self._word_signs.pass_over(self._beams[-1].ended[0])

    def undo(self) -> Guess:
        """Removes the last sign of the best guess, and gives it."""
        beam = self._beams[-1]
        best = beam.best
        if not (words := self._words_of(best)):
            return Guess("")
        *earlier, last = words
        shorter = self._search.without_last_sign(
            Route(best.score, tuple(earlier), last.tokens), keep_score=True
        )
        was_meant = len(beam.ended[0].words) == len(words)
        self._go_on_from(shorter, [] if was_meant or not shorter.tokens else beam.closed[:1])
        return _guess(last.tokens[-1].letter.text, last.tokens[-1])

    def take_command(self) -> Literal["speak", "undo"] | None:
        """What a pack's own sign for space or undo asks for, once it is sure. It then leaves the word."""
        beam = self._beams[-1]
        best = beam.best
        for token in best.tokens[-1:]:
            is_sure = best.signed_s - token.since_s > self._decoding.fresh_s and len(
                beam.ended[0].words
            ) > len(best.words)
            if token.letter.sign.role in ("space", "undo") and is_sure:
                self.undo()
                return "speak" if token.letter.sign.role == "space" else "undo"
        return None

    def rewind(self, time_s: float) -> None:
        """What the hand has begun since then was its way into a control, and no sign."""
        while (words := self._words_of(self._beams[-1].best)) and words[-1].tokens[-1].since_s > time_s:
            self.undo()
        beam = self._beams.pop()
        routes = [route._replace(holding=WHATEVER, waits=True) for route in beam.open]
        self._keep(beam.time_s, [*routes, *beam.closed, beam.closed[0]._replace(holding=WHATEVER)])

    def forget_since(self, time_s: float) -> None:
        """Words that began with a hand which has turned out to be idle."""
        words = self._beams[-1].ended[0].words
        self._go_on_from(Route(words=tuple(word for word in words if word.tokens[0].since_s < time_s)))

    def take_over(self, old: "Decoder") -> None:
        """Carries on in mid-word after a reload."""
        self._beams, self._word_signs, self._shown_s = old._beams, old._word_signs, old._shown_s
        self._scales.take_over(old._scales)
        self._hypothesis = None
