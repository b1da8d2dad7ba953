"""Packs: the data that makes a sign language known to the device."""
