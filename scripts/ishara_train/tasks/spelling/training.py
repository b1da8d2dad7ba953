"""Gives a pack of still signs its spelling net, and the weights that decode it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import keras
import msgspec
import numpy as np
from scipy.special import log_softmax

from ishara.core.observation import Floats
from ishara.packs.manifest import BETWEEN, NONE, NetSpec
from ishara.packs.pack import Pack, checksum
from ishara.readers.features.spelling import KIND
from ishara.readers.moments import WINDOW
from ishara_train.console import counted, say
from ishara_train.export import export_int8
from ishara_train.measuring.splits import choose_split
from ishara_train.movement import moving_labels
from ishara_train.sample import Sample, at_most
from ishara_train.tasks.memory import encode_memory, open_memory, resume
from ishara_train.tasks.spelling import lessons
from ishara_train.tasks.spelling.alignment import align, signs_for
from ishara_train.tasks.spelling.network import SpellingNetwork
from ishara_train.tasks.spelling.repertoire import RealClip, Repertoire, real_clip
from ishara_train.tasks.spelling.weights import fit_decoding, make_streams
from ishara_train.tasks.still import memory
from ishara_train.tasks.still.extension import with_rehearsal
from ishara_train.tasks.still.gathering import gather
from ishara_train.tasks.teaching import teach

FILE, MEMORY_FILE = "spelling.tflite", "spelling-memory.npz"
MOMENTS_A_SIGN = 80_000
FIRST_SHARE = 0.45  # of the training, which some people are held out of, so that the weights suit strangers
EXTENDING_SHARE = 0.3
LEARNING_RATE, WEIGHT_DECAY, BATCH = 3e-3, 0.2, 4
WORDS_A_SIGN, MAX_WORDS = 3, 120  # that the decoder's weights are fitted on
MAX_CLIPS = 1500  # of one kind
RANGE_EXAMPLES = 300


@dataclass(frozen=True, kw_only=True)
class SpellingData:
    samples: Sequence[Sample]  # of single signs, drawn ones among them
    spelled: Sequence[Sample] = ()  # clips whose label is the text that they spell
    others: Sequence[Sample] = ()  # clips of word signs and other movements
    effort: float = 1.0  # multiplies the length of the training


@dataclass(eq=False)
class _Course:
    pack: Pack
    data: SpellingData
    base: Pack | None
    rng: np.random.Generator
    network: SpellingNetwork = field(init=False)

    @property
    def spec(self) -> NetSpec:
        assert self.pack.manifest.spelling is not None
        return self.pack.manifest.spelling

    def repertoire(self, samples: Sequence[Sample]) -> Repertoire:
        spec, by_label = self.spec, {sign.label: sign for sign in self.pack.manifest.signs}
        moving = set(moving_labels(self.data.samples))
        drawn = [each for each in samples if each.label in moving and len(each.observations) > 1]
        poses = gather(
            [each for each in samples if each.label not in moving or len(each.observations) == 1],
            spec.hands,
            spec.depth,
        )
        if self.base:
            poses = with_rehearsal(poses, memory.recall(self.base).summary, spec.depth, self.rng)
        repertoire = Repertoire(spec, [by_label[label] for label in spec.labels[:-2]], poses)
        for sample in at_most(MAX_CLIPS, drawn):
            if clip := real_clip(sample, spec.labels.index(sample.label)):
                repertoire.drawn[sample.label].append(clip)
        repertoire.others = list(filter(None, map(real_clip, at_most(MAX_CLIPS, self.data.others))))
        return repertoire.with_invented(self.rng)

    def model(self, steps: int) -> Any:
        return self.network.over(steps, lessons.feature_count(self.spec))

    def teach(self, repertoire: Repertoire, share: float, rate_share: float) -> None:
        moments = MOMENTS_A_SIGN * len(self.spec.labels) * self.data.effort * share
        take, examples = partial(lessons.take, repertoire, self.rng), round(moments / lessons.SCORED_STEPS)
        teach(
            self.model(lessons.STEPS), take, examples, LEARNING_RATE * rate_share, None, BATCH, WEIGHT_DECAY
        )

    def log_chances(self, points: Floats) -> Floats:
        return log_softmax(self.network.run(lessons.features_of(points, self.spec)), axis=1)

    def aligned(self, repertoire: Repertoire) -> list[RealClip]:
        clips = []
        for clip in filter(None, map(real_clip, self.data.spelled)):
            signs = signs_for(clip.label, repertoire.signs, self.pack.manifest.language)
            if (doing := align(self.log_chances(clip.points), signs)) is not None:
                clips.append(replace(clip, doing=doing))
        if lost := len(self.data.spelled) - len(clips):
            say(f"Passed over {counted(lost, 'spelled clip')} with no hand.")
        return clips


def add_spelling(pack: Pack, data: SpellingData, seed: int, base: Pack | None = None) -> Pack:
    keras.utils.set_random_seed(seed)
    still, manifest = pack.manifest.nets[0], pack.manifest
    labels = [sign.label for sign in manifest.signs if sign.label in still.labels or sign.stroke]
    spec = NetSpec(
        file=FILE, input=KIND, labels=(*labels, BETWEEN, NONE), hands=still.hands, depth=still.depth
    )
    pack = Pack(msgspec.structs.replace(manifest, spelling=spec), pack.files)
    course = _Course(pack, data, base, np.random.default_rng(seed))
    course.network = SpellingNetwork(len(spec.labels))
    everyone = course.repertoire(data.samples)
    if base and base.manifest.spelling:
        with open_memory(base, MEMORY_FILE) as (weights, _):
            resume(course.model(WINDOW), weights, base.manifest.spelling.labels, spec.labels)
        decoding, share = base.manifest.decoding, EXTENDING_SHARE
    else:
        course.model(WINDOW)
        course.network.start_from(memory.recall(pack).weights)
        kept, held = _hold_out(data.samples) if base is None else (data.samples, data.samples)
        course.teach(course.repertoire(kept), FIRST_SHARE, 1.0)
        words = min(round(WORDS_A_SIGN * len(labels) * data.effort), MAX_WORDS)
        streams = make_streams(
            course.repertoire(held),
            pack,
            lambda points: np.exp(course.log_chances(points)),
            words,
            course.rng,
        )
        decoding, share = fit_decoding(streams, pack), 1 - FIRST_SHARE
    everyone.spelled = course.aligned(everyone)
    course.teach(everyone, share, 0.6)

    model = course.model(WINDOW)
    int8_model = export_int8(model, lessons.take(everyone, course.rng, RANGE_EXAMPLES)[0][:, :WINDOW])
    manifest = msgspec.structs.replace(
        manifest,
        spelling=msgspec.structs.replace(spec, sha256=checksum(int8_model)),
        decoding=decoding,
        trainer_files=(*manifest.trainer_files, MEMORY_FILE),
    )
    return Pack(
        manifest, {**pack.files, FILE: int8_model, MEMORY_FILE: encode_memory(model.get_weights(), {})}
    )


def _hold_out(samples: Sequence[Sample]) -> tuple[list[Sample], list[Sample]]:
    """Both sides have every label: one that a side lacks is lent to it."""
    kept, held = choose_split(samples).fold(samples, 0)
    in_kept, in_held = ({sample.label for sample in side} for side in (kept, held))
    return (
        kept + [sample for sample in held if sample.label not in in_kept],
        held + [sample for sample in kept if sample.label not in in_held],
    )
