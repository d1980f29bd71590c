import json

import pytest

from udom_env.importing import import_dungeon


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    """Imports an export that is given as data or as bytes."""
    file = tmp_path_factory.mktemp("exports") / "map.json"

    def imported(export, seed=0):
        file.write_bytes(export if isinstance(export, bytes) else json.dumps(export).encode())
        return import_dungeon(file, seed)

    return imported


@pytest.fixture(scope="session")
def doors_of():
    """Each door by the ends of its rooms' names, from the side that lists it."""

    def doors_of(result):
        return {
            name.split()[-1] + door.to.split()[-1]: door.model_dump(
                exclude={"to"}, exclude_defaults=True
            )
            for name, room in result.rules.spec.rooms.items()
            for door in room.doors
        }

    return doors_of
