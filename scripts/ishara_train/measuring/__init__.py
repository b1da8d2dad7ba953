"""Measuring packs through the device's own code."""
