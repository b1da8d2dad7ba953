import pytest

from tests.conversation.fakes import LikenessClassifier, ScriptedSpotter


@pytest.fixture(autouse=True, scope="module")
def fake_nets():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ishara.recognition.alphabet.Classifier", LikenessClassifier)
        patch.setattr("ishara.recognition.composer.Spotter", ScriptedSpotter)
        yield
