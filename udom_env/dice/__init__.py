"""Dice: exact distributions, and the compiled roll that draws from them."""
