"""Training on the picture around the hands."""
