"""From the signs of one word to its written and spoken form."""
