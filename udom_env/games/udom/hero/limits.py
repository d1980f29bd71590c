"""The largest numbers that a UDOM file may hold."""

MAX_ATTRIBUTE = 40
MAX_RANK = 50  # the rules have no cap, but a die has at most 100 faces
MAX_BONUS = 10
MAX_DAMAGE_DICE, MAX_DAMAGE_DIE = 5, 20
MAX_EXTRA_DICE = 3
MAX_HP = 200  # of a foe, and of an armor
MAX_ABILITIES = 6  # in one style
MAX_TACTIC = 8  # moves
MAX_ENTRIES = 64  # of each kind in the catalogue
