"""MediaPipe's networks: fetching them, making them int8, and running them."""
