from dataclasses import replace

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

from ishara.core.errors import IsharaError
from ishara.packs.pack import Pack, load_pack
from ishara_train.architectures.bdsl47 import Bdsl47
from ishara_train.architectures.pose import PoseArchitecture
from ishara_train.languages import describe
from ishara_train.measuring.evaluation import pack_labels, read_all, score
from ishara_train.tasks.still.memory import recall
from ishara_train.training import Trainer
from tests.trainer.poses.people import signed

QUICK = PoseArchitecture(examples_a_sign=6000)


def train(samples, architecture=QUICK, base=None, watch=()):
    description = describe(sorted({sample.label for sample in samples}), base=base)
    return Trainer("test", architecture, description, 0, base).train(samples, watch)


def scores(pack, samples, nets=None):
    return score(read_all(pack, samples, nets), pack_labels(pack))


@pytest.fixture(scope="module")
def model():
    return train(signed("ABLVY") + signed("W", label="none"), watch=signed("AB", seed=1))


def test_it_reads_strangers_in_int8_as_in_float(model):
    strangers = signed("ABLVY", seed=1)
    whole, real = read_all(model.pack, strangers), read_all(model.pack, strangers, model.float_nets)
    assert [each.reading.label for each in whole] == [sample.label for sample in strangers]
    assert [each.reading.confidence for each in whole] == pytest.approx(
        [each.reading.confidence for each in real], abs=0.05
    )
    assert model.history["val_accuracy"][-1] == 1


def test_the_net_is_integer_throughout(model):
    interpreter = Interpreter(model_content=model.pack.files["pose.tflite"])
    assert {tensor["dtype"] for tensor in interpreter.get_tensor_details()} == {np.int8, np.int32}


def test_one_seed_gives_the_same_weights(model):
    again = train(signed("ABLVY") + signed("W", label="none"))
    assert again.pack.files["memory.npz"] == model.pack.files["memory.npz"]


def test_it_rejects_with_no_example_of_a_non_sign_and_no_depth():
    pack = train([replace(sample, has_depth=False) for sample in signed("ABLV")]).pack
    assert not pack.manifest.nets[0].depth
    outcomes = read_all(pack, signed("ABLVFHQY", seed=1))
    sure = {each.sample.label for each in outcomes if each.reading.confidence > 0.6}
    assert sure == set("ABLV")


def test_signs_for_two_hands_are_told_apart_by_either():
    signs = ["BA", "BV", "LV", "Y"]
    pack = train(signed(signs), replace(QUICK, name="ann")).pack
    assert pack.manifest.nets[0].hands == 2
    assert scores(pack, signed(signs, seed=1)).top1 == 1


def test_extending_keeps_the_old_signs_and_learns_one_that_was_rejected(model):
    pack = train(signed("WF", people=1, repeats=10, seed=2), base=model.pack).pack
    outcomes = read_all(pack, signed("ABLVYWF", seed=1))
    assert all(each.reading.label == each.sample.label for each in outcomes)
    assert np.mean([each.reading.confidence > 0.6 for each in outcomes]) > 0.95


def test_what_cannot_extend_a_pack_is_refused(model):
    with pytest.raises(IsharaError, match="reads depth"):
        train([replace(sample, has_depth=False) for sample in signed("F")], base=model.pack)
    with pytest.raises(IsharaError, match="reads one hand"):
        train(signed(["FF"]), base=model.pack)
    torn = Pack(model.pack.manifest, {**model.pack.files, "memory.npz": model.pack.files["memory.npz"][:999]})
    with pytest.raises(IsharaError, match="damaged"):
        train(signed("F"), base=torn)


@pytest.mark.parametrize("name", ["asl", "asl-digits", "arsl"])
def test_shipped_packs_remember_every_sign(name):
    pack = load_pack(name)
    assert set(recall(pack).summary.labels) >= set(pack_labels(pack))


def test_the_papers_net_survives_int8_though_the_wrists_depth_is_only_noise():
    samples = signed("ABLVY")
    for index, sample in enumerate(samples):
        sample.observations[0].hands[0].points[0, 2] = index * 1e-8
    trained = train(samples, Bdsl47(epochs=25))
    assert scores(trained.pack, samples).top1 == scores(trained.pack, samples, trained.float_nets).top1 == 1
