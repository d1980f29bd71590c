"""Finding where a game's rules break, by solving and playing it."""
