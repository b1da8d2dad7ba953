"""Training one architecture into a pack in memory, and validating it on samples held out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ishara.packs.manifest import FORMAT, NONE, Manifest
from ishara.packs.pack import Pack, checksum
from ishara.readers.reading import Reading
from ishara_train.architectures.base import Architecture
from ishara_train.console import listed, say
from ishara_train.languages import Description
from ishara_train.measuring.evaluation import Answer, FloatNets, pack_labels, read_all
from ishara_train.measuring.splits import Split
from ishara_train.sample import Sample, at_most

# More than these would only make a sure figure slower to get.
MAX_SCORED, MAX_WATCHED = 6000, 1000


@dataclass(frozen=True)
class Model:
    pack: Pack  # not calibrated yet, and with no typical poses
    float_nets: FloatNets
    history: Mapping[str, list[float]]


@dataclass(frozen=True)
class Trainer:
    name: str
    architecture: Architecture
    description: Description
    seed: int = 0
    base: Pack | None = None

    def train(self, samples: Sequence[Sample], watch: Sequence[Sample] = ()) -> Model:
        trained = self.architecture.train(samples, seed=self.seed, watch=watch, base=self.base)
        spotting = None
        if self.architecture.moving:
            from ishara_train.tasks.words.calibration import first_spotting

            spotting = first_spotting(self.architecture.face_use(samples, self.base), self.base)  # type: ignore[attr-defined]
        specs = [replace(net.spec, sha256=checksum(net.int8_model)) for net in trained.nets]
        words_file = self.description.language.words_file
        manifest = Manifest(
            format=FORMAT,
            name=self.name,
            language=self.description.language,
            words_sha256=checksum(self.description.files[words_file]) if words_file else "",
            spotting=spotting,
            nets=tuple(specs),
            signs=tuple(self.description.signs),
            trainer_files=tuple(trained.trainer_files),
        )
        models = {net.spec.file: net.int8_model for net in trained.nets}
        pack = Pack(manifest, {**models, **self.description.files, **trained.trainer_files})
        return Model(pack, {net.spec.file: net.float_net for net in trained.nets}, trained.history)


@dataclass(frozen=True)
class Validation:
    split: Split
    folds: int
    outcomes: list[Answer]  # of the int8 nets; a sign that its fold never saw is not among them
    float_outcomes: list[Answer]
    history: Mapping[str, list[float]]
    rounds: list[tuple[Pack, list[Sample]]]  # each round's pack, and what was held out of it

    @property
    def readings_and_truths(self) -> tuple[list[Reading], list[str]]:
        pairs = [(outcome.reading, outcome.sample.label) for outcome in self.outcomes if outcome.reading]
        return [reading for reading, _ in pairs], [truth for _, truth in pairs]


def validate(trainer: Trainer, samples: Sequence[Sample], split: Split, folds: int) -> Validation:
    outcomes: list[Answer] = []
    float_outcomes: list[Answer] = []
    history: Mapping[str, list[float]] = {}
    rounds: list[tuple[Pack, list[Sample]]] = []
    done = 0
    for part in range(split.count):
        kept, held = split.fold(samples, part)
        known = {sample.label for sample in kept} | set(pack_labels(trainer.base) if trainer.base else ())
        held = at_most(MAX_SCORED, [sample for sample in held if sample.label in known | {NONE}])
        if done == folds or not held or len(known) < 2:
            continue
        done += 1
        people = sorted({sample.signer or "" for sample in held} - {sample.signer for sample in kept} - {""})
        say(f"Validating, round {done}: holding out {listed(people, 5) or f'{len(held):,} samples'}")
        model = trainer.train(kept, watch=() if history else at_most(MAX_WATCHED, held))
        held = [sample for sample in held if sample.label in (*pack_labels(model.pack), NONE)]
        rounds.append((model.pack, held))
        history = history or model.history
        outcomes += read_all(model.pack, held)
        float_outcomes += read_all(model.pack, held, model.float_nets)
    return Validation(split, done, outcomes, float_outcomes, history, rounds)
