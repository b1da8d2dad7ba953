import subprocess
import sys

import pytest

from ishara.daemon import identity

HOLDER = "from ishara.daemon.identity import *; print(claim_terminal_id(None), flush=True); input()"


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path))


def test_each_settings_file_and_each_clone_is_a_terminal_of_its_own(tmp_path, monkeypatch):
    first, again, second = (
        identity.claim_terminal_id(tmp_path / name) for name in ("a.toml", "a.toml", "b.toml")
    )
    monkeypatch.setattr(identity, "_network_address", lambda: "another card")
    assert first == again
    assert len({first, second, identity.claim_terminal_id(tmp_path / "a.toml")}) == 3


def test_two_that_run_at_once_with_the_same_settings_differ():
    with subprocess.Popen(
        [sys.executable, "-c", HOLDER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as other:
        taken = other.stdout.readline().strip()
        assert identity.claim_terminal_id(None) != taken
        other.communicate("\n")
    assert identity.claim_terminal_id(None) == taken


def test_calls_that_were_stored_under_the_computers_id_stay_with_its_first_terminal(tmp_path):
    (tmp_path / f"fleet-calls-{identity.device_id()}.json").write_text("{}")
    first, second, again = (
        identity.claim_terminal_id(tmp_path / name) for name in ("a.toml", "b.toml", "a.toml")
    )
    assert first == again == identity.device_id() != second
