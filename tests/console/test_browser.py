"""The pages in headless Chromium. Screenshots go to ISHARA_SCREENSHOTS, where that names a folder."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import cv2
import pytest
from PIL import Image
from playwright.sync_api import expect

from ishara.core.commands import PartState
from ishara.core.view import View
from ishara.drawing.signer import FRAMES_PER_S, SIZE_PX, spell_frames
from ishara.outputs.log.reader import LogReader
from ishara.outputs.screen.layout import lay_out
from ishara.outputs.screen.renderer import Renderer
from ishara.packs.pack import load_pack
from ishara.tools.fieldwork.tally import summarise
from ishara.vision.nets.store import ensure_networks
from scripts.benchmarks.rig import wait_until
from tests.console.helpers import look
from tests.log.helpers import records, word

WORD = "WAY"
REPLY = "Gate 12, প্ল্যাটফর্ম, البوابة"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def daemon(tmp_path):
    """`ishara run` on a video of the drawn hand, at half speed for a machine that is busy."""
    ensure_networks()
    video = cv2.VideoWriter(
        str(tmp_path / "way.avi"), cv2.VideoWriter.fourcc(*"MJPG"), FRAMES_PER_S / 2, SIZE_PX
    )
    for number, frame in enumerate(spell_frames(WORD, letters_per_s=1.5)):
        video.write(frame.bgr)
        if number == 20:
            cv2.imwrite(str(tmp_path / "w.jpg"), frame.bgr)
    video.release()
    (tmp_path / "s.toml").write_text(
        "name = 'Gate 12'\nspeech.kind = 'none'\ndisplay = {kind = 'pictures', folder = 'shown'}"
    )
    options = [
        "--config",
        "s.toml",
        "--source",
        "way.avi",
        "--loop",
        "--log-dir",
        "log",
        "--console",
        "127.0.0.1:0",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "ishara", "run", *options],
        cwd=tmp_path,
        env=os.environ | {"STATE_DIRECTORY": str(tmp_path)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield next(found[0] for line in process.stderr if (found := re.search(r"http\S+", line)))
        finally:
            process.kill()


def await_on_display(reply, folder, name):
    """Until a saved screen holds, pixel for pixel, what the renderer makes of the reply."""
    renderer, body, seen = Renderer((240, 240)), lay_out(240, 240).body, set()
    renderer.draw(View(load_pack("asl"), reply=reply), 0)
    wanted = renderer.picture.crop(body)
    assert len(wanted.getcolors(10**5)) > 2

    def find():
        fresh = sorted(set(folder.glob("*.png")) - seen)
        seen.update(fresh)
        return next(
            (path for path in fresh if Image.open(path).crop(body).tobytes() == wanted.tobytes()), None
        )

    path = wait_until(find)
    if screenshots := os.environ.get("ISHARA_SCREENSHOTS"):
        shutil.copy(path, Path(screenshots) / f"display-{name}.png")


def test_a_signed_word_reaches_staff_and_their_reply_the_display(page, daemon, tmp_path):
    page.goto(daemon)
    expect(page.locator("#message")).to_contain_text(WORD)
    assert "token" not in page.url
    page.get_by_label(f"{WORD} is right").last.click()
    expect(page.locator("[aria-pressed=true]")).to_have_count(1)
    assert summarise(LogReader([tmp_path / "log"])).marks.accuracy == 1

    page.get_by_label("Reply", exact=True).fill(REPLY)
    page.keyboard.press("Enter")
    await_on_display(REPLY, tmp_path / "shown", "reply")
    assert [record.text for record in records(tmp_path / "log") if record.event == "reply"] == [REPLY]
    look(page, "conversation")

    page.get_by_role("link", name="Set-up").click()
    expect(page.locator("#light output")).to_have_text("Good")
    expect(page.locator("#distance output")).to_have_text("Good")
    look(page, "setup")

    page.get_by_role("link", name="Try it").click()
    page.get_by_label("Photo or clip").set_input_files(tmp_path / "w.jpg")
    page.get_by_role("button", name="Read it").click()
    expect(page.locator("#best li").first).to_contain_text("W")
    look(page, "try")


def test_staff_sign_in_and_answer_a_call_by_keyboard_and_text_stays_text(page, site):
    terminal = site.console(phrases=(MARKUP, "Yes"))
    page.goto(terminal.output.url)
    look(page, "sign-in")
    page.keyboard.type(f"{terminal.output.token.value}\n")
    terminal.call()
    terminal.post(PartState("speaker", "Gone."), [word(MARKUP)])
    expect(page).to_have_title(re.compile("Calling"))
    expect(page.locator("#transcript")).to_contain_text(MARKUP)
    look(page, "call")
    page.get_by_role("link", name="Try it").focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#call")).to_contain_text("The visitor has been told.")
    assert terminal.view.staff == "coming"
    page.get_by_role("button", name=MARKUP, exact=True).press("Enter")
    expect(page.locator(".replies bdi")).to_have_text(MARKUP)
    assert page.locator("img").count() == 0

    terminal.output.close()
    expect(page.get_by_text("No connection")).to_be_visible()
    site.console(listen=terminal.output.url.split("/")[2])
    expect(page.get_by_text("No connection")).to_be_hidden()


def test_the_desk_lists_calls_and_terminals(page, site):
    broker = site.broker()
    desk = site.desk(broker)
    terminals = [site.member(broker, number, share_text=True) for number in range(1, 13)]
    page.goto(f"{desk.url}?token={desk.token.value}")
    expect(page.locator("#terminals [data-kind=good]")).to_have_count(12)
    for number in (10, 2, 7):
        terminals[number - 1].call()
        time.sleep(0.2)
    terminals[1].post(None, [word("LOST"), word("BAG")])
    terminals[4].post(PartState("camera", "Gone."))
    terminals[6].output.close()
    expect(page.locator("#calls .name")).to_have_text(["Gate 10", "Gate 2", "Gate 7"])
    expect(page.locator("#calls .tag")).to_have_text(["Online", "Online", "Offline"])
    look(page, "desk")
    page.get_by_role("button", name="Reply").nth(1).click()
    page.keyboard.type("Stay there\n")
    expect(page.get_by_text("On the display")).to_be_visible()
    look(page, "desk-reply")
    page.keyboard.press("Escape")
    page.get_by_label("I am coming to Gate 2").click()
    expect(page.locator("[data-state=waiting] .name")).to_have_text(["Gate 10", "Gate 7"])
    wait_until(lambda: (terminals[1].view.staff, terminals[1].view.reply) == ("coming", "Stay there"))
    broker.close()
    expect(page.locator("#problem")).to_contain_text("New calls cannot arrive")
    expect(page.locator("[data-state=waiting] .name")).to_have_text(["Gate 10", "Gate 7"])
