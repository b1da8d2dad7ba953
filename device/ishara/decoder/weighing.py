"""From the readers' probabilities to the gains that the search adds up."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ishara.core.observation import Floats
from ishara.decoder.alphabet import Alphabet
from ishara.decoder.search import Beat, Candidate
from ishara.hands.attention import LOST_S
from ishara.packs.decoding import Decoding
from ishara.readers.evidence import Evidence
from ishara.readers.moments import STEP_S, Moment

FLOOR = 0.005  # no reader is believed to be surer than this
MAX_CANDIDATES = 4


def log_odds(pro: float, contra: float) -> float:
    return math.log((max(pro, 0) + FLOOR) / (max(contra, 0) + FLOOR))


def _biased(evidence: Evidence, expected: bool) -> Evidence:
    """Each pack has a threshold that keeps talkers silent. Whoever has just signed GATE is no talker."""
    odds = math.exp((Decoding() if expected else evidence.pack.manifest.decoding or Decoding()).signing_bias)
    scale = odds / (1 + (odds - 1) * (float(evidence.scores.sum()) + evidence.between))
    return Evidence(evidence.pack, evidence.scores * scale, evidence.between * scale)


def _overlap(one: Floats, other: Floats) -> float:
    """From 1, where they favour the same signs, to 0."""
    return float(np.sqrt(one * other).sum() / (np.sqrt(one.sum() * other.sum()) + 1e-9))


class Scales:
    """Frames of a hand that does not change say the same again, so each counts for less than the last.

    That is what lets one search read a letter of three seconds and one of three frames.
    """

    def __init__(self, alphabet: Alphabet, decoding: Decoding) -> None:
        self._alphabet, self._decoding = alphabet, decoding
        self._unchanged_s = self._holds = self._rests = 0.0
        self._raised_s = self._seen_s = -math.inf
        self.scores: Floats = np.zeros(len(alphabet.letters))  # of the last moment

    def take_over(self, old: "Scales") -> None:
        self._unchanged_s, self._holds, self._rests = old._unchanged_s, old._holds, old._rests
        self._raised_s, self._seen_s = old._raised_s, old._seen_s

    def weigh(self, moment: Moment, evidence: Sequence[Evidence], expected: bool = False) -> Beat:
        """A number is `expected` after a word such as GATE."""
        decoding = self._decoding
        if moment.hands.raised:
            # A hand that waits without moving is as good as at rest.
            if not 0 <= moment.time_s - self._seen_s < LOST_S or moment.hands.still_s > LOST_S:
                self._raised_s = moment.time_s
            self._seen_s = moment.time_s
        evidence = [_biased(each, expected) for each in evidence]
        before, self.scores = self.scores, self._alphabet.scores(evidence)
        # A pack takes other packs' signs for none, so the one that sees the most is believed.
        shares = [self._alphabet.share_of(each, self.scores) for each in evidence]
        holds = max(shares, default=0.0)
        spells = max(
            (share + each.between for share, each in zip(shares, evidence, strict=True)), default=0.0
        )
        between, rests = spells - holds, max(1 - spells, 0)
        same = math.sqrt(holds * self._holds) * _overlap(before, self.scores) + math.sqrt(rests * self._rests)
        self._unchanged_s, self._holds, self._rests = (self._unchanged_s + STEP_S) * same, holds, rests
        news = 1 / (1 + self._unchanged_s / decoding.fresh_s)
        signing = news * log_odds(spells, rests)
        holding = decoding.signing_weight * signing + decoding.change_weight * min(
            log_odds(holds, between), 0
        )

        def gain(probability: float) -> float:
            return holding + news * decoding.sign_weight * math.log(probability / (holds + FLOOR) + FLOOR)

        return Beat(
            moment.time_s,
            self._candidates(moment, self.scores, gain),
            otherwise=gain(0),
            entering=decoding.change_weight * min(log_odds(holds, 1 - holds), 0),
            leaving=decoding.change_weight * min(log_odds(1 - holds, holds), 0),
            pausing=decoding.pause_weight * max(-signing, 0),
            alive=moment.hands.alive and bool(moment.hands.raised),
            raised_s=self._raised_s,
        )

    def weigh_span(self, moment: Moment, evidence: Evidence) -> dict[str, Candidate]:
        """Close signs support each other: that one of them was made is surer than which."""
        spotting, scores = evidence.pack.manifest.spotting, self._alphabet.scores([evidence])
        assert spotting is not None
        best, any_close = float(scores.max()), float(scores[close_signs(scores)].sum())
        needed = spotting.min_confidence
        gain = spotting.weight * (log_odds(any_close, 1 - any_close) - log_odds(needed, 1 - needed))
        return self._candidates(moment, scores, lambda probability: gain + math.log(probability / best))

    def _candidates(
        self, moment: Moment, scores: Floats, gain: Callable[[float], float]
    ) -> dict[str, Candidate]:
        order, found = np.argsort(-scores, kind="stable")[:MAX_CANDIDATES].tolist(), {}
        for sign in order:
            score, label = float(scores[sign]), self._alphabet.labels[sign]
            if score > 2 * FLOOR and label not in found:
                leads = score >= scores[self._alphabet.of_pack(self._alphabet.letters[sign][0].pack)].max()
                weighed = gain(score * self._alphabet.told_from_twin(label, moment.hands.postures))
                found[label] = Candidate(
                    self._alphabet.letters[sign], weighed, score, leads, self._alphabet, scores, moment
                )
        return found


def close_signs(scores: Floats) -> list[int]:
    """The best sign, and those that are over half as likely."""
    order = np.argsort(-scores, kind="stable")[:MAX_CANDIDATES]
    return order[scores[order] >= scores[order[0]] / 2].tolist()
