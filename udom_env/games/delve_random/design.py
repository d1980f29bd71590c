"""Of what the design lab asks of Delve, the questions that name no room."""

from dataclasses import replace

from udom_env.engine.design import Change, Design
from udom_env.games.delve import design as delve
from udom_env.games.delve.design import measures, questions, remedies, suspects
from udom_env.games.delve_random.schema import RandomDelveSpec


def design(spec: RandomDelveSpec) -> Design:
    """The lab skips the remedies that name a room or a monster, since these rules have none."""
    sampler, recipe = spec.sampler(), spec.dungeon
    restrictions = [
        replace(it, spec=spec.model_copy(update={k: getattr(it.spec, k) for k in spec.delve_rules}))
        for it in suspects.restrictions(sampler)
    ]
    milder = Change("halve the danger", {"dungeon.danger": str(recipe.danger / 2)})
    graver = Change("raise the danger by 1", {"dungeon.danger": str(recipe.danger + 1)})
    return Design(
        statistics=delve.STATISTICS,
        measure=measures.STATISTICS,
        limits={it.kind: suspects.LIMITS[it.kind] for it in restrictions},
        habits=(),
        restrictions=restrictions,
        remedies={
            "unbounded_loop": remedies.against_renewal(sampler),
            "not_worth_entering": [milder, *remedies.kinder(sampler)],
            "one_note": [*remedies.more_choices(sampler), graver, *remedies.harsher(sampler)],
        },
        charts=(),
        contrasts=[questions.reset_contrast(sampler)],
        risk=None,
        visits=None,
        blind_choices=None,
        retreat=delve.RETREAT,
    )
