"""Sharing a sweep's cells out among workers."""

import functools
from collections.abc import Generator, Iterator, Sequence

from udom_agents.lab.jobs import Failure, WorkerPool, Workers, open_pool
from udom_agents.lab.play import Effort, SolvedPlay
from udom_agents.lab.sweep.cells import Cell, Job, measure
from udom_env import load_rules
from udom_env.solver import solve

_BYTES_A_STATE = 1_000  # generous: the number of states is itself an estimate


def run_cells(jobs: Sequence[Job], workers: Workers) -> Generator[tuple[int, Cell], None, None]:
    """Each cell with its number, as it is finished. Closing the generator ends the workers."""
    if not jobs:
        return
    warm_up = functools.partial(_compile, jobs[0])
    crowded = len(jobs) > 1 and workers != Workers(jobs=1)
    crowded_out = []
    with open_pool(workers, isolate=True, warm_up=warm_up) as pool:
        for job, cell in _measured(jobs, pool):
            if crowded and (cell.short_of_memory or "MemoryError" in cell.note):
                crowded_out.append(job)
            else:
                yield job.number, cell
        # With the memory to itself, a cell comes out as it would have with one worker.
        for job in crowded_out:
            yield from ((job.number, cell) for _, cell in _measured([job], pool))


def _measured(jobs: Sequence[Job], pool: WorkerPool) -> Iterator[tuple[Job, Cell]]:
    for index, result in pool.run(measure, jobs, _bytes_for):
        yield (
            jobs[index],
            Cell("failed", note=result.reason) if isinstance(result, Failure) else result,
        )


def _bytes_for(job: Job) -> float:
    return _BYTES_A_STATE * min(job.rules.size.states, job.effort.max_states)


def _compile(job: Job) -> None:
    """Do what cells do, on the game's smallest preset."""
    entry, effort = job.rules.entry, Effort(episodes=2, planner_episodes=2)
    presets = (load_rules(f"{entry.name}:{name}") for name in entry.presets)
    rules = min(presets, key=lambda it: it.size.states)
    if rules.family:
        return
    solve(rules, flat=True)
    best = SolvedPlay(solve(rules, cache=False), effort)
    best.expect(rules.design.measure)
    if job.agent:
        best.sample.expect(rules.design.measure)
