"""One place at one head, with the config that holds there."""
