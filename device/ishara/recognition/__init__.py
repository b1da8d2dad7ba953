"""From landmarks to signs, words and messages."""
