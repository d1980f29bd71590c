"""UDOM's characters, gear and foes, shared by its games."""
