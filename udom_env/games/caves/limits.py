"""The largest numbers that a campaign's rules may hold."""

from udom_env.hero.limits import MAX_RANK

MAX_CAVES = 12
MAX_ROOMS = 60  # in all, so that a set of them fits in a word
MAX_ROUTES = 30
MAX_FOES = 16  # different ones
MAX_HEROES = 6
MAX_SOLD = 3  # weapons, and armors
TOOLS_A_CHALLENGE = 2  # between the heroes and the shop
MAX_DAYS = 400
MAX_TIME = 24  # watches in a day, and in one action
MAX_TREASURE = 1_000  # in one room, and for a tin of gel
MAX_POINTS = 100  # unspent, in one skill

# What follows from those.
MAX_GEAR = MAX_HEROES + MAX_SOLD + 1  # weapons, or armors with none among them
MAX_SKILLS = 16
MAX_TOOLS = 5 * TOOLS_A_CHALLENGE
MAX_WARES = 2 * MAX_SOLD + MAX_TOOLS
TOOL_SETS = 2**TOOLS_A_CHALLENGE
RANKS = MAX_RANK + 1
MAX_KITS = MAX_HEROES * (MAX_SOLD + 1) * TOOL_SETS * RANKS
