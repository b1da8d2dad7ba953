from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

from ishara.settings import Settings
from ishara.settings.console import ConsoleSettings
from ishara.settings.fleet import FleetSettings
from ishara.staff.console import open_console
from ishara.staff.console.desk import Desk
from ishara.staff.fleet import open_fleet
from scripts.benchmarks.rig import PATIENCE_S
from tests.console.helpers import Broker, Terminal, need
from tests.conversation.conftest import fake_nets  # noqa: F401

ANY_PORT = ConsoleSettings(listen="0")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_S * 2000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need("chromium"), args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_S * 2000)
        page, problems, hosts = context.new_page(), [], set()
        page.on("pageerror", problems.append)
        page.on(
            "console", lambda message: "Content Security" in message.text and problems.append(message.text)
        )
        page.on("request", lambda request: hosts.add(request.url.split("/")[2].partition(":")[0]))
        yield page
    assert (problems, hosts) == ([], {"127.0.0.1"})


class Site:
    """Starts consoles, brokers, terminals and desks, and closes them after the test."""

    def __init__(self, folder):
        self._folder, self.opened = folder, []

    def _kept(self, thing):
        self.opened.append(thing)
        return thing

    def console(self, terminal_id="t1", **table):
        settings = Settings(name="Gate 12", console=replace(ANY_PORT, **table))
        terminal = Terminal(lambda post: open_console(settings, post, terminal_id, lambda: 0.5))
        self._kept(terminal.output)
        return terminal

    def broker(self, *options):
        return self._kept(Broker(self._folder, *options))

    def fleet(self, broker, **table):
        return FleetSettings(**{"broker": broker.address, "tls": False} | table)

    def member(self, broker, number, **table):
        settings = Settings(name=f"Gate {number}", fleet=self.fleet(broker, **table))
        terminal = Terminal(lambda post: open_fleet(settings, post, f"t{number}"))
        self._kept(terminal.output)
        return terminal

    def desk(self, broker, **table):
        return self._kept(Desk(Settings(console=ANY_PORT, fleet=self.fleet(broker, **table))))


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", str(tmp_path / "state"))
    yield (site := Site(tmp_path))
    with ThreadPoolExecutor(64) as pool:
        list(pool.map(lambda thing: thing.close(), site.opened))
