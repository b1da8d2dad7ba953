"""Word signs: reading a cut clip, and picking signs out of a live stream."""
