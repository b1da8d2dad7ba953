"""The paths of letters that are drawn in the air, for the chart, the drawn hand and the trainer."""

# In palm lengths, as a camera sees a right-handed signer.
STROKES: dict[str, tuple[tuple[float, float], ...]] = {
    "hook": ((0, 0), (0, 0.9), (0.3, 1.3), (0.9, 1.3), (1.3, 0.7)),
    "zigzag": ((0, 0), (-1.3, 0), (0, 1.1), (-1.3, 1.1)),
}
