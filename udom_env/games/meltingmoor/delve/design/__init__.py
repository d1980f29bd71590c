"""What the design lab should ask of a Delve game."""

from udom_env.api import MAX_REWARD, Change, Contrast, Design, Retreat, Risk, Statistic
from udom_env.games.meltingmoor.delve.design import measures, questions, suspects
from udom_env.games.meltingmoor.delve.design.difficulty import difficulty_by_room
from udom_env.games.meltingmoor.delve.design.exploring import blind_doors
from udom_env.games.meltingmoor.delve.forgetting import when_forgetting_is_exact
from udom_env.games.meltingmoor.delve.house.design import house_contrasts
from udom_env.games.meltingmoor.delve.schema import DelveSpec

STATISTICS = (
    Statistic("pouches", "Pouches"),
    Statistic("deaths", "Chance of a death", is_chance=True, headline=True),
    Statistic("dead", "PCs dead"),
    Statistic("retreats", "Retreats", headline=True),
    Statistic("steps", "Steps"),
)
BACKING_OUT = Retreat("retreats", ("retreat", "retire"))


def contrasts(spec: DelveSpec) -> list[Contrast]:
    figures = {it.label: (it.key, None) for it in STATISTICS}
    house = house_contrasts(spec.house_rules, measures.STATISTICS, figures)
    return [*house, questions.reset_contrast(spec)]


def _without_wanderers(spec: DelveSpec) -> Change | None:
    """Walking back in is then free, so rooms may as well stay explored, which is far smaller."""
    if not when_forgetting_is_exact(spec).earlier or any(it.effects for it in spec.rooms.values()):
        return None
    calm = {f"rooms.{name}.encounters": None for name, it in spec.rooms.items() if it.encounters}
    overrides = {"encounters.chance": 0, "exit.reset_rooms": False, "fog": False, **calm}
    return Change("take away the wandering monsters", overrides)


def design(spec: DelveSpec) -> Design:
    return Design(
        statistics=STATISTICS,
        measure=measures.STATISTICS,
        limits=suspects.LIMITS,
        habits=suspects.habits(spec),
        restrictions=suspects.restrictions(spec),
        items=list(spec.kit.tricks),
        charts=questions.charts(spec),
        contrasts=contrasts(spec),
        risk=Risk("reward.death", -MAX_REWARD, haul="pouches", chance="deaths", count="dead"),
        visits=measures.rooms_reached(spec),
        contents=measures.rooms_cleared(spec),
        breakdowns=[difficulty_by_room(spec)],
        blind_choices=None if spec.fog else blind_doors(spec),
        rankings=questions.rankings(spec),
        retreat=BACKING_OUT,
        relaxation=_without_wanderers(spec),
    )
