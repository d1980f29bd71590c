"""The largest numbers that a journey's rules may hold."""

MAX_STRETCHES = 30
MAX_KINDS = 12  # of goo
MAX_WEATHERS = 8
MAX_GOO_SIZE = 6
MAX_RATIONS = 200
MAX_TINS = 100
MAX_WATCHES = 20  # that one action takes
MAX_BITE = 100  # and every other amount of harm or heat
MAX_POOLS = 4_896  # that heroes can come to roll in one challenge
