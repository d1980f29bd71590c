"""The rules for special doors, traps, sneaking and goals, as a layer over the plain ones.

They need a larger state and more counters. Only a file that uses them is played with this layer.
"""
