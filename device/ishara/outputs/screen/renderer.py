"""Keeps one picture in step with the view, painting only the panels that changed."""

from PIL import Image

from ishara.core.view import View
from ishara.outputs.displays import Area
from ishara.outputs.screen.composer import Composer
from ishara.outputs.screen.content import headline
from ishara.outputs.screen.layout import lay_out
from ishara.outputs.screen.panels import Panel
from ishara.outputs.screen.surface import Style, Surface
from ishara.outputs.screen.text import Type


class Renderer:
    def __init__(self, size: tuple[int, int], monochrome: bool = False, rotate_deg: int = 0) -> None:
        """`size` is the display's own, before the picture is turned clockwise by `rotate_deg`."""
        self.picture = Image.new("L" if monochrome else "RGB", size)
        self._rotate_deg = rotate_deg
        self._size = size[::-1] if rotate_deg % 180 else size
        self._layout = lay_out(*self._size)
        self._style: Style | None = None
        self._panels: dict[Area, Panel] = {}
        self._topic: object = None
        self._topic_since_s = 0.0

    def draw(self, view: View, now_s: float) -> list[Area]:
        """Gives the areas of `picture` that changed."""
        language, changed = view.pack.manifest.language, []
        style = Style(Type(language.font, self.picture.mode == "L"), language.direction == "rtl")
        if style != self._style:
            self._style, self._panels = style, {}
            changed.append(self._clear((0, 0, *self._size), style))
        if (topic := (headline(view), view.staff, view.offers_urgent)) != self._topic:
            self._topic, self._topic_since_s = topic, now_s
        panels = Composer(view, self._layout, style.type, now_s - self._topic_since_s, now_s).panels()
        changed += [self._clear(area, style) for area in self._panels if area not in panels]
        changed += [
            self._paint(area, panel, style)
            for area, panel in panels.items()
            if panel != self._panels.get(area)
        ]
        self._panels = panels
        return changed

    def _paint(self, area: Area, panel: Panel, style: Style) -> Area:
        surface = Surface((area[2] - area[0], area[3] - area[1]), style)
        panel.paint(surface)
        turned = surface.image.rotate(-self._rotate_deg, expand=True) if self._rotate_deg else surface.image
        area = self._on_display(area, style)
        self.picture.paste(turned, area)
        return area

    def _clear(self, area: Area, style: Style) -> Area:
        area = self._on_display(area, style)
        self.picture.paste(style.colour("ground"), area)
        return area

    def _on_display(self, area: Area, style: Style) -> Area:
        (left, top, right, bottom), (width, height) = area, self._size
        if style.rtl:
            left, right = width - right, width - left
        for _ in range(self._rotate_deg // 90):
            left, top, right, bottom, width, height = (
                height - bottom,
                left,
                height - top,
                right,
                height,
                width,
            )
        return left, top, right, bottom
