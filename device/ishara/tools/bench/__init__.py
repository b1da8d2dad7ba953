"""Timing this board, on drawn scenes that need no download."""
