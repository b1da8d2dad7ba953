"""Field work: prompted tests, copying logs off a card, and reports on them."""
