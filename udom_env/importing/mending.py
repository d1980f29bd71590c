"""Making a map playable where its source leaves a room out of reach, and saying how."""

from udom_env.games.meltingmoor.limits import MAX_BARRIERS
from udom_env.games.meltingmoor.maps.plan import Door, Hazard, Plan

PICKABLE_LOCK = Hazard(1, force=-1, flow=2)


def mend(plan: Plan) -> None:
    if not any(room.entrance for room in plan.rooms):
        room = min(plan.rooms, key=lambda room: room.at[::-1])
        room.guess(entrance=True)
        plan.guesses.append(f"No way in is marked, so the northernmost room is one: {room.name}.")
    while len(reached := set(plan.map().ways_in())) < len(plan.rooms):
        plan.guesses.append(_open_a_way(plan, reached))
    _keep_to_the_limit(plan)
    for number, room in enumerate(plan.rooms):
        if room.goal and len(plan.map().ways_in([number])) < len(plan.rooms):
            room.goal, room.feat = False, True
            plan.guesses.append(
                f"Other rooms lie beyond {room.name}, so clearing it is a feat and ends nothing."
            )


def _open_a_way(plan: Plan, reached: set[int]) -> str:
    names = [room.name for room in plan.rooms]
    crossings = [step for step in sorted(plan.ways) if (step[0] in reached) != (step[1] in reached)]
    for near, far in crossings:
        if near in reached:
            return _pick_lock(plan, near, far, plan.map().keys_in(reached))
    for far, near in crossings:
        plan.join(near, far, plan.ways[far, near])
        return (
            f"The door from {names[near]} to {names[far]} opens both ways: it is the only way on."
        )

    def distance(step: tuple[int, int]) -> int:
        here, there = (plan.rooms[room].at for room in step)
        return abs(here[0] - there[0]) + abs(here[1] - there[1])

    lost = [room for room in range(len(names)) if room not in reached]
    near, far = min(((near, far) for near in sorted(reached) for far in lost), key=distance)
    plan.join(near, far, Door(secret=0, labels=("guessed",)))
    return f"Nothing leads to {names[far]}, so it has a secret door from {names[near]}."


def _pick_lock(plan: Plan, near: int, far: int, held: set[str]) -> str:
    door = plan.ways[near, far]
    keys = tuple(key for key in door.keys if key in held)
    for step in plan.ways.keys() & {(near, far), (far, near)}:
        plan.ways[step] = door._replace(keys=keys).then(Door(obstacle=PICKABLE_LOCK))
    between = f"{plan.rooms[near].name} to {plan.rooms[far].name}"
    return f"A key to the door from {between} cannot be had, so its lock can be picked."


def _keep_to_the_limit(plan: Plan) -> None:
    barred = {tuple(sorted(step)): door for step, door in plan.ways.items() if door.obstacle}
    worst_first = sorted(barred, key=lambda step: (barred[step].difficulty[-1], step), reverse=True)
    if spare := set(worst_first[MAX_BARRIERS:]):
        for step, door in plan.ways.items():
            if tuple(sorted(step)) in spare:
                plan.ways[step] = door._replace(obstacle=None)
        plan.guesses.append(
            f"A file may have {MAX_BARRIERS} doors with an obstacle, so the "
            f"{len(spare)} easiest have none."
        )
