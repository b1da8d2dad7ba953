"""Whose hands count, and the controls that they work."""
