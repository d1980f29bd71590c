"""Maps of rooms and doors, shared by the games."""
