"""Decides which panel stands in which area for a view. No two areas overlap."""

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TypeVar

from ishara.core.view import View
from ishara.outputs.displays import Area
from ishara.outputs.screen import content
from ishara.outputs.screen.content import Note
from ishara.outputs.screen.layout import Layout
from ishara.outputs.screen.panels import (
    LETTER_CHARACTERS,
    Badge,
    Banner,
    Bar,
    Choices,
    Mirror,
    Panel,
    Picture,
    PicturedHands,
    Target,
    Text,
)
from ishara.outputs.screen.surface import SMALLEST_PX, Paint, columns, inset, rows
from ishara.outputs.screen.text import Type, fit, paginate
from ishara.outputs.screen.vocabulary import chart_pages, signs_of

Placed = Iterator[tuple[Area, Panel]]
T = TypeVar("T")

TURN_S = 2.0  # of lines that share one place
SURE_PROGRESS = 0.8
CHART_PAGE_S = 5.0
PAGE_CHARACTERS, PICTURE_CHARACTERS = 12, 55  # that turning a page, or a picture, takes as long as reading
GESTURES = {name: name for name in ("undo", "options", "choose", "yes", "no")} | {"cancel": "undo"}


def _size(area: Area) -> tuple[int, int]:
    return area[2] - area[0], area[3] - area[1]


def _split(area: Area, at_px: int, gap_px: int) -> tuple[Area, Area]:
    left, top, right, bottom = area
    return (left, top, left + at_px, bottom), (left + at_px + gap_px, top, right, bottom)


class Composer:
    def __init__(self, view: View, layout: Layout, type: Type, shown_s: float, now_s: float = 0.0) -> None:
        """`shown_s` is how long the view's headline has stood."""
        self._now_s = now_s
        self._view, self._layout, self._type, self._shown_s = view, layout, type, shown_s
        self._prompts, self._subject = content.prompts_of(view), content.subject(view)
        self._headline, self._hint = content.headline(view)
        self._packs = view.packs or (view.pack,)
        body, caption = layout.body, layout.caption or layout.body
        self._stage = (body[0], caption[1], body[2], body[3])  # the body and its caption together
        seconds = content.seconds_left(view)
        self._counter = "" if seconds is None else str(math.ceil(seconds))

    def panels(self) -> dict[Area, Panel]:
        view, layout = self._view, self._layout
        if self._subject == "reply" and view.reply_picture and layout.picture and layout.beside_picture:
            reply = [*self._reply(layout.beside_picture, []), (layout.picture, Picture(view.reply_picture))]
            return dict([*reply, *self._top(), *self._notices()])
        # The body comes first: a reply's page number goes into the headline.
        return dict([*self._body(), *self._top(), *self._bar(), *self._footer(), *self._surround()])

    def _in_turn(self, items: Sequence[T]) -> T:
        return items[int(self._shown_s / TURN_S) % len(items)]

    def _prompt(self, text: str, area: Area, ink: Paint = "ink") -> Placed:
        largest_px = min(self._layout.text_px[0] * 2 // 3, _size(area)[1] * 3 // 4)
        yield area, Text(fit(text, _size(area), largest_px, SMALLEST_PX, self._type), ink)

    def _beside_picture(self, parts: int = 3) -> tuple[Area, Area]:
        width, height = _size(self._stage)
        return _split(self._stage, min(height, width // parts), self._layout.gap_px)

    def _body(self) -> Placed:
        view, stage, prompts = self._view, self._stage, self._prompts
        match self._subject:
            case "menu":
                yield from self._menu()
            case "reply":
                pictures = [Picture(view.reply_picture)] if view.reply_picture and self._layout.footer else []
                yield from self._reply(stage, pictures)
            case "confirm":
                yield stage, self._thumbs(prompts.yes_call)
            case "advice":
                yield from self._prompt(getattr(prompts, view.advice), stage, "notice")
            case "guide":
                yield from self._guide()
            case "out_of_service":
                yield from self._prompt(prompts.ask_staff, stage)
            case "trouble":
                yield from self._prompt(getattr(prompts, view.trouble), stage, "notice")
            case "come_closer":
                yield from self._prompt(prompts.come_closer, stage, "notice")
            case "choice":
                picture, words = self._beside_picture()
                yield picture, PicturedHands((("options", prompts.options),))
                yield from self._prompt(" / ".join(view.offers), words, "notice")
            case "text":
                yield from self._words()
            case "invitation":
                yield from self._invitation()

    def _invitation(self) -> Placed:
        turns = [
            turn for aside in (self._controls(), *self._previews()) for turn in (None, None, None, aside)
        ]
        if not self._layout.footer and (aside := self._in_turn(turns)):
            yield self._stage, aside
            return
        picture, words = self._beside_picture()
        yield picture, PicturedHands((("raise", ""),))
        yield from self._prompt(self._prompts.invitation, words)

    def _words(self) -> Placed:
        view, layout = self._view, self._layout
        area = layout.body
        if view.status == "hand_seen":
            width, height = _size(area)
            side = min(height * 4 // 5, width // 4) if len(view.held) <= LETTER_CHARACTERS else width // 3
            side = min(height, width // 3) if view.control else side
            area, badge = _split(area, width - side - layout.gap_px, layout.gap_px)
            if view.control:
                yield badge, PicturedHands(((GESTURES[view.control], ""),))
            else:
                yield badge, Badge(view.held, taken=bool(view.held) and view.held_progress >= SURE_PROGRESS)
        latest = view.word or view.message or view.spoken
        yield (
            area,
            Text(fit(latest, _size(area), *layout.text_px, self._type), "notice" if view.word else "ink"),
        )
        if not layout.caption:
            return
        if view.reply and layout.mirror:
            yield layout.caption, Banner(Note(view.reply, "bubble", "staff"), filled=False)
        elif view.word and view.message:
            yield layout.caption, Banner(Note(view.message), filled=False)
        elif view.spoken and view.spoken != latest:
            note = content.spoken_note(view)
            yield layout.caption, Banner(replace(note, text=f"{note.text}: {view.spoken}"), filled=False)
        elif view.spoken and not view.word and self._headline != content.spoken_note(view):
            yield layout.caption, Banner(content.spoken_note(view), filled=False)

    def _menu(self) -> Placed:
        view, slots, area = self._view, self._layout.menu_rows, self._stage
        first = view.chosen_option // slots * slots
        texts = tuple(content.option_text(option, view) for option in view.menu[first : first + slots])
        self._counter = f"{view.chosen_option + 1}/{len(view.menu)}"
        if not self._layout.footer:
            picture, area = self._beside_picture()
            yield picture, PicturedHands((("choose", ""),))
        yield area, Choices(texts, view.chosen_option - first, slots)

    def _thumbs(self, yes: str) -> PicturedHands:
        return PicturedHands((("yes", yes), ("no", self._prompts.no)), self._view.control)

    def _reply(self, area: Area, pictures: Sequence[Picture]) -> Placed:
        """Its pages share its reading time by their length."""
        view, layout = self._view, self._layout
        if view.reply_asks and area == layout.beside_picture:
            area, thumbs = rows(area, 2)
            yield thumbs, self._thumbs(self._prompts.yes)
        blocks = paginate(view.reply, _size(area), layout.text_px[0] * 2 // 3, layout.reply_px, self._type)
        pages: list[Panel] = [
            Text(block, "ink", "start" if len(blocks) > 1 else "centre") for block in blocks
        ]
        lengths = [PAGE_CHARACTERS + sum(map(len, block.lines)) for block in blocks]
        pages, lengths = [*pages, *pictures], lengths + [PICTURE_CHARACTERS] * len(pictures)
        if view.reply_asks and not layout.footer:
            pages, lengths = [*pages, self._thumbs(self._prompts.yes)], [*lengths, PAGE_CHARACTERS]
        page = bisect(list(accumulate(lengths)), view.reply_share * sum(lengths))
        if len(pages) > 1 and not self._counter:
            self._counter = f"{page + 1}/{len(pages)}"
        yield area, pages[page]

    def _guide(self) -> Placed:
        view = self._view
        picture, words = self._beside_picture(2 if view.target_label else 3)
        target = next((sign for sign in signs_of(self._packs) if sign.label == view.target_label), None)
        if target and target.pose:
            yield picture, Target(target)
        elif self._layout.mirror:
            words = self._stage
        else:
            yield picture, Mirror(view.skeletons, view.aspect)
        name = content.written(target) if target else view.target_label
        yield from self._prompt(name or view.instruction, words, "notice" if name else "ink")

    def _offers(self) -> list[str]:
        """Those for the open word, as a screen shows them that has room for only one at a time."""
        offers = self._view.offers if self._subject == "text" else ()
        return [f"{offer}?" for offer in offers[: None if self._view.offers_urgent else 1]]

    def _top(self) -> Placed:
        """With no footer below, everything that would stand there takes turns here."""
        view, notes = self._view, [self._headline]
        if not self._layout.footer and not view.control:
            offers = [Note(offer, "", "notice") for offer in self._offers()]
            notes += [Note(self._hint)] if self._hint else []
            notes = [*offers, *notes] if view.offers_urgent else [*notes, *offers]
            notes += [] if view.menu else content.notices(view)
        elif self._layout.controls and self._offers() and self._hint:  # offers have taken the hint's place
            notes.append(replace(self._headline, text=self._hint))
        note = self._in_turn(notes)
        counter = self._counter if note.icon == self._headline.icon else ""
        yield self._layout.headline, Banner(note, counter=counter)

    def _bar(self) -> Placed:
        if share := content.progress(self._view):
            fill: Paint = "alarm" if self._view.clear_in_s is not None else "notice"
            yield self._layout.bar, Bar(round(min(share, 1) * _size(self._layout.bar)[0]), fill)

    def _controls(self) -> PicturedHands:
        named = (("undo", self._prompts.undo), ("options", self._prompts.options))
        return PicturedHands(named, GESTURES.get(self._view.control, ""))

    def _previews(self) -> list[PicturedHands]:
        return [PicturedHands((("options", name),)) for name in content.menu_preview(self._view)]

    def _footer(self) -> Placed:
        view, layout = self._view, self._layout
        if not layout.footer:
            return
        if view.menu:
            yield layout.footer, PicturedHands((("choose", self._hint),))
        elif self._subject == "reply" and view.reply_asks:
            yield layout.footer, self._thumbs(self._prompts.yes)
        elif layout.controls and self._offers():
            label, offers = _split(layout.footer, _size(layout.footer)[0] * 3 // 10, 0)
            yield label, PicturedHands((("options", self._prompts.offers),))
            yield offers, Choices(view.offers, urgent=view.offers_urgent)
        elif turns := self._footer_turns():
            yield layout.footer, self._in_turn(turns)

    def _footer_turns(self) -> list[Panel]:
        view = self._view
        turns: list[Panel] = [Banner(Note(self._hint), filled=False)] if self._hint else []
        if self._layout.controls:
            return [*turns, *self._previews()]
        offers: list[Panel] = [PicturedHands((("options", offer),), "options") for offer in self._offers()]
        turns = [*offers, *turns] if view.offers_urgent else [*turns, *offers]
        turns += map(Banner, content.notices(view))
        if self._subject in ("text", "invitation") and not self._counter:
            turns += [self._controls(), *self._previews()]
        return turns

    def _notices(self) -> Placed:
        view, layout = self._view, self._layout
        if not (layout.language and layout.notices):
            return
        if self._headline.icon:
            room = _size(layout.language)
            name = fit(content.language_name(view), room, room[1] * 3 // 5, SMALLEST_PX, self._type)
            yield layout.language, Text(name, "faint", "start")
        notes = content.notices(view)
        for note, cell in zip(notes, columns(layout.notices, max(len(notes), 2))[::-1], strict=False):
            yield inset(cell, layout.gap_px // 4, 0), Banner(note)

    def _surround(self) -> Placed:
        view, layout, prompts = self._view, self._layout, self._prompts
        if not (layout.mirror and layout.controls and layout.chart):
            return
        yield from self._notices()
        yield layout.mirror, Mirror(view.skeletons, view.aspect)
        named = (("undo", prompts.undo), ("options", prompts.options), ("choose", prompts.choose))
        yield layout.controls, PicturedHands(named, GESTURES.get(view.control, "choose" if view.menu else ""))
        pages = chart_pages(self._packs, prompts.chart)
        # Somebody who is spelling may be copying the alphabet.
        turn = 0 if view.word.isupper() else int(self._now_s / CHART_PAGE_S) % len(pages)
        yield layout.chart, pages[turn]
