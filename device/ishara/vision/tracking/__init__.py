"""Hands in a stream of frames."""
