"""Turning rules into machine code, and the records that they work on."""
