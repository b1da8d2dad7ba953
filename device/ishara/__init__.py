"""Ishara's device side: camera to speech. It never imports the trainer or TensorFlow."""

import os

__version__ = "0.1.0"

# FFmpeg and OpenCV would print their own lines beside our one clear error. They read these when imported.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
