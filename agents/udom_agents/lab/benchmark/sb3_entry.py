"""Stable-Baselines3 as a baseline, which enters a suite as any outside learner does.

It has the library's own loop and reward scaling, so that its score owes nothing to our learners.
`udom train` runs the same classes in our loop instead, for its restarts, curves and resuming.
"""

from typing import Any

from sb3_contrib import MaskablePPO
from stable_baselines3.common.utils import FloatSchedule, LinearSchedule
from stable_baselines3.common.vec_env import VecNormalize

from udom_agents.training.ppo import entropy_weight
from udom_agents.training.sb3 import new_model
from udom_agents.training.settings import PPOSettings
from udom_agents.training.task import Task
from udom_env.compile.records import Array


def learn(task: Task) -> None:
    settings = PPOSettings(**task.config)
    envs = VecNormalize(task.make_sb3(settings.envs), norm_obs=False, gamma=settings.gamma)
    model = new_model(settings, envs, task.device)
    model.learning_rate = LinearSchedule(settings.learning_rate, settings.final_learning_rate, 1)
    model.lr_schedule = FloatSchedule(model.learning_rate)

    def policy(observations: Array, masks: Array) -> Any:
        masking = {"action_masks": masks} if isinstance(model, MaskablePPO) else {}
        return model.predict(observations, deterministic=True, **masking)[0]  # type: ignore[arg-type]

    def fade_entropy(*_: Any) -> bool:
        model.ent_coef = entropy_weight(settings, task.steps / task.budget)
        return True

    task.report(policy, save=model.save)
    model.learn(task.budget, callback=fade_entropy)
