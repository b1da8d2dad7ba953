"""What a spelling net learns from: words and other movements, synthesised from still hands."""
