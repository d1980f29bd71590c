"""Maps to draw."""

from hypothesis import strategies as st

from udom_env.core.display import Door, Place

KINDS = ["open", "locked", "secret", "barred", "overland"]
ODD_NAMES = ["竜の間", "é" * 200, "<b>&[red]", "a\u202eb", "قاعة", "e\u0301 🐉", "\x1b[2J\uffff"]


@st.composite
def maps(draw, most=9):
    """Any doors at all: rooms may be cut off, and there may be no entrance."""
    size = draw(st.integers(1, most))
    rooms, texts = st.integers(0, size - 1), st.sampled_from(["hall", *ODD_NAMES])
    doors = st.builds(Door, rooms, st.sampled_from(KINDS), texts | st.just(""), st.booleans())
    places = st.builds(
        Place,
        texts,
        st.lists(texts, max_size=4),
        st.lists(doors, max_size=3),
        *[st.booleans()] * 2,
        st.none(),
    )
    return draw(st.lists(places, min_size=size, max_size=size))


def warren(size):
    """Rules for rows of ten rooms, with enough doors between the rows to make many loops."""

    def doors(room):
        return [room - 1] * (room % 10 > 0) + [room - 10] * (room >= 10 and room % 3 == 0)

    rooms = {
        f"room {room}": {"doors": [f"room {it}" for it in doors(room)], "treasure": 1}
        for room in range(size)
    }
    rooms["room 0"]["entrance"] = True
    return {"game": "delve", "rooms": rooms}
