"""Sharing a sweep's cells out among workers."""

from collections.abc import Generator, Iterator, Sequence

from udom_agents.lab.jobs import Failure, WorkerPool, Workers, open_pool
from udom_agents.lab.sweep.cells import Cell, Job, measure

_BYTES_A_STATE = 1_000  # generous: the number of states is itself an estimate


def run_cells(jobs: Sequence[Job], workers: Workers) -> Generator[tuple[int, Cell], None, None]:
    """Each cell with its number, as it is finished. Closing the generator ends the workers."""
    if not jobs:
        return
    crowded = len(jobs) > 1 and workers != Workers(jobs=1)
    crowded_out = []
    with open_pool(workers, isolate=True) as pool:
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
