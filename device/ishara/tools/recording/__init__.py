"""Guided recording of signs as landmarks, for the trainer."""
