"""Ishara's device side: camera to speech. It never imports the trainer or TensorFlow."""

__version__ = "0.1.0"
