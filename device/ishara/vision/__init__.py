"""From pictures to hand landmarks."""
