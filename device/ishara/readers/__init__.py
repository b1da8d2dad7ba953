"""From hands to evidence. A reader scores signs, and decides nothing."""
