"""What the architectures of one kind of reader share: its data, variations and memory."""
