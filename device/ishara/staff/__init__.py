"""How staff see the terminal and answer it: the console, the fleet and calls."""
