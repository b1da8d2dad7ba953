"""Where things stand on a screen of a given size. All sizes share a core; larger ones add to it."""

from dataclasses import dataclass

from ishara.outputs.displays import Area

COMPACT_FROM_PX, LARGE_FROM_PX = 160, 400  # of the shorter side


@dataclass(frozen=True, slots=True)
class Layout:
    headline: Area
    body: Area
    bar: Area
    gap_px: int
    text_px: tuple[int, int]  # the largest and the smallest size of the visitor's text
    reply_px: int  # the smallest size of a reply, which is paged past that
    menu_rows: int
    caption: Area | None = None  # above the body: the message so far, or what was said
    footer: Area | None = None
    # On large screens alone:
    language: Area | None = None
    notices: Area | None = None
    mirror: Area | None = None
    controls: Area | None = None
    chart: Area | None = None
    picture: Area | None = None  # of an answer, in place of the mirror, the controls and the chart
    beside_picture: Area | None = None  # its text


def lay_out(width: int, height: int) -> Layout:
    def area(left: float, top: float, right: float, bottom: float) -> Area:
        """From percentages of the screen."""
        return (
            round(left * width / 100),
            round(top * height / 100),
            round(right * width / 100),
            round(bottom * height / 100),
        )

    short = min(width, height)
    if short < COMPACT_FROM_PX:  # the margins leave an OLED room to shift its picture
        line, bar = max(short // 4, 16), short // 16
        return Layout(
            headline=(2, 1, width - 2, line + 1),
            body=(2, line + 2, width - 2, height - bar - 2),
            bar=(2, height - bar - 1, width - 2, height - 1),
            gap_px=2,
            text_px=(short // 2, max(short // 6, 16)),
            reply_px=max(short // 7, 14),
            menu_rows=1,
        )
    if short < LARGE_FROM_PX:
        return Layout(
            headline=area(1, 1, 99, 19),
            body=area(2, 32, 98, 74),
            bar=area(2, 75, 98, 79),
            gap_px=short // 48,
            text_px=(short * 3 // 10, short // 8),
            reply_px=short // 10,
            menu_rows=3,
            caption=area(2, 20, 98, 32),
            footer=area(1, 81, 99, 99),
        )
    if width >= height:
        unit = min(height, width * 9 // 14)
        return Layout(
            headline=area(2, 9, 70, 21),
            body=area(2, 29, 70, 55),
            bar=area(2, 56, 70, 58),
            gap_px=unit // 50,
            text_px=(unit // 5, unit // 13),
            reply_px=unit // 15,
            menu_rows=4,
            caption=area(2, 22, 70, 29),
            footer=area(2, 59.5, 70, 67.5),
            language=area(2, 1.5, 40, 7.5),
            notices=area(41, 1.5, 98, 7.5),
            mirror=area(72, 9, 98, 43.5),
            controls=area(72, 45, 98, 67.5),
            chart=area(2, 69, 98, 98.5),
            picture=area(36, 22, 98, 98.5),
            beside_picture=area(2, 22, 35, 98.5),
        )
    return Layout(
        headline=area(3, 9, 97, 16),
        body=area(3, 21, 97, 39),
        bar=area(3, 39.5, 97, 41),
        gap_px=short // 50,
        text_px=(short // 5, short // 13),
        reply_px=short // 15,
        menu_rows=4,
        caption=area(3, 17, 97, 21),
        footer=area(3, 42, 97, 46.5),
        language=area(3, 0.5, 97, 4.5),
        notices=area(3, 4.5, 97, 8.5),
        mirror=area(3, 48, 49, 66),
        controls=area(51, 50, 97, 64),
        chart=area(3, 67.5, 97, 99),
        picture=area(3, 42, 97, 99),
        beside_picture=area(3, 17, 97, 41),
    )
