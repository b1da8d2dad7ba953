"""Words, the message, staff and timers. It knows nothing of hands or nets."""
