"""Small symbols, drawn at any size so that they need no font."""

from functools import lru_cache

from PIL import Image, ImageDraw

from ishara.outputs.screen.content import Icon

GRID = 200


@lru_cache(24)
def icon_mask(icon: Icon, side_px: int) -> Image.Image:
    mask = Image.new("L", (GRID, GRID))
    pen = ImageDraw.Draw(mask)
    match icon:
        case "hand":
            for left, top in ((24, 42), (57, 14), (90, 2), (123, 18)):
                pen.rounded_rectangle((left, top, left + 25, 140), 13, 255)
            pen.rounded_rectangle((24, 98, 148, 198), 46, 255, corners=(False, False, True, True))
            pen.line((124, 168, 180, 100), 255, 30)
            pen.ellipse((166, 85, 195, 114), 255)
        case "tick":
            pen.line((14, 104, 74, 164, 188, 36), 255, 34, "curve")
        case "clock":
            pen.ellipse((4, 4, 196, 196), None, 255, 22)
            pen.line((100, 46, 100, 106, 142, 128), 255, 20, "curve")
        case "sound":
            pen.polygon((4, 68, 44, 68, 98, 18, 98, 182, 44, 132, 4, 132), 255)
            for radius in (52, 98):
                pen.arc((100 - radius, 100 - radius, 100 + radius, 100 + radius), -50, 50, 255, 20)
        case "person":
            pen.ellipse((56, 4, 144, 92), 255)
            pen.pieslice((14, 106, 186, 286), 180, 360, 255)
        case "bubble":
            pen.rounded_rectangle((4, 14, 196, 146), 36, 255)
            pen.polygon((40, 140, 104, 140, 40, 196), 255)
            for left in (38, 86, 134):
                pen.ellipse((left, 66, left + 28, 94), 0)
        case "warning":
            pen.polygon((100, 4, 200, 190, 0, 190), 255)
            pen.rectangle((88, 68, 112, 132), 0)
            pen.rectangle((88, 148, 112, 172), 0)
    return mask.resize((side_px, side_px), Image.Resampling.BOX)
