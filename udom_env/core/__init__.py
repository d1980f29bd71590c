"""What a game declares, the registry of games, and checked rules."""
