"""Dungeons of any size."""


def line(count, **rules):
    """Rooms in a row, each with a pouch."""
    rooms = {f"r{n}": {"doors": [f"r{n - 1}"], "treasure": 1} for n in range(1, count)}
    return {"game": "delve", "rooms": {"r0": {"entrance": True, "treasure": 1}} | rooms} | rules


def tree(count):
    """Rooms that fork in two, with wanderers, guards and treasure."""
    rooms = {"r0": {"entrance": True}}
    for n in range(1, count):
        guard = "ghoul" if n % 5 == 0 else None
        rooms[f"r{n}"] = {"doors": [f"r{(n - 1) // 2}"], "treasure": n % 3, "monster": guard}
    return {
        "game": "delve",
        "monsters": {"rat": {"power": 1, "toughness": 2}, "ghoul": {"power": 2, "toughness": 3}},
        "encounters": {"chance": "1/3", "table": {"rat": 1}},
        "rooms": rooms,
    }
