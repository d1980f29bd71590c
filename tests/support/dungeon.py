"""A dungeon without luck, and positions in it. Its one-faced die always shows 1."""

# Force always passes; Focus and Flow always fail.
RULES = {
    "game": "delve",
    "party": {"size": 3, "morale": 10, "force": 20, "focus": -20, "flow": -20},
    "milton_die": [1],
    "monsters": {
        "ogre": {"power": 2, "toughness": 3, "pouches": 2},
        "rat": {"power": 1, "toughness": 1},
    },
    "rooms": {
        "gate": {"entrance": True, "doors": ["den", "pit"]},
        "den": {"monster": "ogre", "treasure": 4, "feat": True},
        "pit": {"obstacle": {"harm": 3}, "treasure": 1},
        "vault": {"doors": ["den"], "monster": "ogre", "obstacle": {"harm": 1}, "treasure": 7},
    },
}
INSIDE = {"explored": ["gate"]}
FIGHT = INSIDE | {"phase": "fighting", "room": "den"}
OBSTACLE = INSIDE | {"phase": "at obstacle", "room": "pit"}
DEEP = {"explored": ["gate", "den"], "cleared": ["den"]}
