"""From pictures to hand landmarks."""

TRACKER_VERSION = 1  # raise it when landmarks change, so that the trainer's cache is made again
