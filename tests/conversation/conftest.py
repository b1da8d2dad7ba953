import pytest

from tests.conversation.fakes import LikenessClassifier, ScriptedWordReader


@pytest.fixture(autouse=True, scope="module")
def fake_nets():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ishara.readers.still.Classifier", LikenessClassifier)
        patch.setattr("ishara.readers.panel.WordReader", ScriptedWordReader)
        yield
