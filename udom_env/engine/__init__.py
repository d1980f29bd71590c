"""What a game is, and the compiled loops that run any game."""
