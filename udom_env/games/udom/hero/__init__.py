"""UDOM's characters, gear and foes, shared by its games. Nothing here needs Numba."""
