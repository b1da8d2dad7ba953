"""Photos and videos as frames."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from ishara.core.errors import IsharaError
from ishara.core.observation import Frame

PHOTO_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".avif"})
VIDEO_SUFFIXES = frozenset({".mp4", ".mkv", ".avi", ".mov", ".webm", ".m4v", ".mpg", ".mpeg", ".wmv", ".gif"})
MAX_PHOTO_PIXELS = 120_000_000
# The networks see a hand at 224 pixels, so more than this only costs time.
PHOTO_SIDE_PX = 1280
DEFAULT_FRAMES_PER_S = 30.0

Image.MAX_IMAGE_PIXELS = None  # MAX_PHOTO_PIXELS is checked in its place


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES


def _require_file(path: Path) -> None:
    if not path.is_file():
        cause = "it is a folder; name the files in it" if path.is_dir() else "no such file; check the path"
        raise IsharaError(f"Cannot read {path}: {cause}.")


def read_photo(path: Path) -> Frame:
    """The photo upright and in 8-bit colour, with any transparency laid on grey."""
    _require_file(path)
    try:
        with Image.open(path) as stored:
            if stored.width * stored.height > MAX_PHOTO_PIXELS:
                raise IsharaError(f"{path} has over {MAX_PHOTO_PIXELS // 10**6} megapixels: scale it down.")
            stored.draft("RGB", (PHOTO_SIDE_PX * 3 // 4,) * 2)
            photo = ImageOps.exif_transpose(stored)
    except (OSError, SyntaxError, ValueError) as error:
        raise IsharaError(f"Cannot read {path} as a photo ({error}): save it as JPEG or PNG.") from error
    if photo.mode.startswith("I;16"):  # Pillow's own conversion clips these to white
        photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        photo = Image.alpha_composite(Image.new("RGBA", photo.size, "grey"), photo.convert("RGBA"))
    photo = photo.convert("RGB")
    photo.thumbnail((PHOTO_SIDE_PX, PHOTO_SIDE_PX), Image.Resampling.BILINEAR)
    return Frame(0.0, np.asarray(cv2.cvtColor(np.asarray(photo), cv2.COLOR_RGB2BGR), np.uint8))


def read_video(path: Path) -> Iterator[Frame]:
    """Every frame, at the file's own times. The frame count in a file's header is often wrong."""
    _require_file(path)
    # An absolute path keeps FFmpeg from taking a name such as "rtp:x.mp4" for an address.
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    try:
        frames_per_s = capture.get(cv2.CAP_PROP_FPS)
        step_s = 1 / (frames_per_s if 0 < frames_per_s <= 1000 else DEFAULT_FRAMES_PER_S)
        time_s = None
        while (grabbed := capture.read())[0]:
            stamp_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            time_s = stamp_s if time_s is None or stamp_s > time_s else time_s + step_s
            yield Frame(time_s, np.asarray(grabbed[1], np.uint8))
        if time_s is None:
            raise IsharaError(f"Cannot read {path}: it is damaged or not a video; save it as MP4.")
    finally:
        capture.release()
