"""Parts of benchmark suites, and of their results."""

TINY = {
    "envs": 16,
    "rollout_steps": 8,
    "layers": [8],
    "checkpoint_interval": 128,
    "evaluation_games": 20,
    "evaluation_max_steps": 20,
}


def learner(algorithm="maskable-ppo", **more):
    return {"agent": algorithm, "steps": 256, "config": TINY, **more}


def results_of(report, agent, environment=0):
    agents = report["environments"][environment]["agents"]
    return next(it["results"] for it in agents if it["label"] == agent)


def timeless(data):
    """Without the one figure that differs from run to run."""
    if isinstance(data, dict):
        return {key: timeless(value) for key, value in data.items() if key != "seconds"}
    return [timeless(it) for it in data] if isinstance(data, list) else data
