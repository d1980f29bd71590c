"""The observation: the whole state."""

from udom_env.api import Each, Features, Group, MultiHot, OneHot, Scalar, shown, unsigned
from udom_env.games.udom.caves.fights import stock_bout
from udom_env.games.udom.caves.rooms import chance_of
from udom_env.games.udom.caves.schema import CavesSpec
from udom_env.games.udom.caves.state import CHOOSING, FACING, FIGHTING, TRAVELLING, State
from udom_env.games.udom.caves.travel import route_of
from udom_env.games.udom.caves.world import WAYS
from udom_env.games.udom.crossing.records import JOURNEY_FEATURES
from udom_env.games.udom.duel.fight.records import FOE_FEATURES

_PHASES = ("choosing", "exploring", "facing", "fighting", "travelling")
_SKILL_SCALE = 8


def _stretches(spec: CavesSpec) -> list[str]:
    return [str(number) for number in range(1 + max(map(len, spec.journeys), default=0))]


def _by_skill(name: str, value: str, limit: str) -> Each:
    return Each("stock.skills", [Scalar(f"{name}: {{}}", value, _SKILL_SCALE, limit)])


_HERO = (
    shown(State, "hero.build"),
    shown(State, "hero.weapon"),
    OneHot(
        "{}",
        lambda spec: [f"wears: {it}" if it else "unarmored" for it in spec.stock.armors],
        "hero.suit",
    ),
    MultiHot(
        "tool: {}",
        "stock.tool_bits",
        lambda params, state: params.tools_in_order[unsigned(state.hero.tools)],
        in_one_word=True,
    ),
    _by_skill("rank", "hero.ranks", "learning.max_rank"),
    _by_skill("points", "hero.points", "learning.max_points"),
    shown(State, "hero.abilities", "knows"),
    OneHot(
        "in: {}",
        "atlas.rooms",
        "room",
        lambda params, it: (it.phase == FACING) | (it.phase == FIGHTING),
    ),
    shown(State, "explored"),
    shown(State, "looted"),
    Scalar("hp", lambda params, it: it.hero.hp + it.journey.hp + it.fight.hp, "most_hp"),
    Scalar(
        "armor", lambda params, it: it.hero.armor + it.journey.armor + it.fight.armor, "most_armor"
    ),
)

FEATURES = Features(
    *(shown(State, field) for field in ("clock", "carried", "purse")),
    Scalar("gel", lambda params, state: state.hero.gel + state.journey.gel, "journey.tins"),
    Group(
        [
            Each(
                tuple(WAYS),
                [Scalar("chance: {}", lambda p, it, way: chance_of(p, it, it.room, way))],
            )
        ],
        when=lambda params, state: state.phase == FACING,
    ),
    OneHot("phase: {}", _PHASES, "phase"),
    Group(
        [*JOURNEY_FEATURES, OneHot("stretch: {}", _stretches, "at")],
        params=lambda params, state: route_of(params, state),
        state="journey",
        when=lambda params, state: state.phase == TRAVELLING,
    ),
    shown(State, "cave"),
    Group([shown(State, "bound")], when=lambda params, state: state.phase == TRAVELLING),
    Group(_HERO, when=lambda params, state: state.phase != CHOOSING),
    Group(
        FOE_FEATURES,
        spec="sizes",
        params=lambda params, state: stock_bout(params, state),
        state="fight",
        when=lambda params, state: state.phase == FIGHTING,
    ),
)
