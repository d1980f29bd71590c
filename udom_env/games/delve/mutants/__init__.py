"""The rules for mutations, items, effects and personality, as a layer over the extended ones.

A *trick* is a mutation or an item. Only a file that uses some of this is played with this layer.
"""
