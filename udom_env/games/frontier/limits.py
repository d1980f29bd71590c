"""The largest numbers that a Frontier file may hold."""

MAX_SEASONS = 200
MAX_DUNGEONS = 8
MAX_ENEMIES = 16
MAX_FACTIONS = 4
MAX_HOLDINGS = 20  # of each kind
MAX_CLOCK = 1_000
MAX_STANDING = 10  # either way
MAX_POUCHES = 1_000_000  # in the purse; more are left lying
