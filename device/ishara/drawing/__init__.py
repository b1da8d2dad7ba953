"""The drawn hand: it signs in the demo and the self-test, and shows a visitor how to form a sign."""
