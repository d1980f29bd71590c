"""The largest numbers that a Delve file may hold, and the die that it starts from."""

MILTON_DIE = (1, 2, 3, 0, 0, 0)

MAX_ROOMS = 256
MAX_MONSTERS = 256
MAX_FOES, MAX_WAITING = 20, 512  # monsters in one room, and in all rooms after their first
MAX_KEYS = 256
MAX_SPECIAL_DOORS = 1_024
MAX_SECRETS = 256
MAX_BARRIERS = 512  # doors with an obstacle
MAX_MORALE = 1_000
MAX_POWER = 100  # and harm, which is also a number of dice
MAX_TOUGHNESS = 100
MAX_TRIPS = 1_000
MAX_FACES = 20
MAX_FACE_VALUE = 20
MAX_DICE, MAX_SIDES = 20, 100  # of rolled treasure, and of a roll in a house rule
MAX_STATEMENTS, MAX_OPERATIONS = 511, 2_048  # of all house rules together

# In a file with mutations, items, effects or members.
MAX_MEMBERS = 8
MAX_TRICKS = 64  # mutations and items in play
MAX_CHARGES = 100
MAX_TRAITS = 31  # of each kind
MAX_SCORE = 9  # in size, before traits
MAX_SHIFT = 3
MAX_MODIFIERS = 64  # different ones
