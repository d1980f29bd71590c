from pathlib import Path

import pytest

from tests.support.presets import PRESETS
from udom_agents.lab.benchmark.suite import load_suite
from udom_agents.training.settings import settings_for
from udom_env import load_rules
from udom_env.core.registry import GAMES

SUITES = Path(__file__).parents[2] / "configs" / "suites"


def suite_of(folder, text):
    (folder / "suite.yaml").write_text(text)
    return load_suite(folder / "suite.yaml")


@pytest.mark.parametrize("name", ["quick", "exploits"])
def test_the_shipped_suites_are_sound(name):
    assert "maskable-ppo" in load_suite(SUITES / f"{name}.yaml").agents


def test_the_leaderboard_gives_every_learner_the_same():
    suite = load_suite(SUITES / "leaderboard.yaml")
    learners = [it for it in suite.entrants if it.trials]
    terms = {tuple((it.settings.steps, *it.tuned.items()) for it in own.trials) for own in learners}
    assert (len(terms), len(learners), suite.seeds) == (1, 35, 5)


def test_an_outside_learners_settings_have_their_usual_types(tmp_path):
    (tmp_path / "fast.yaml").write_text("rate: 3e-4\nsizes: [64, 1_000]\nshared: True\nkind: nan")
    text = "environments: one-fight\nagents: {learner: 'operator:neg', config: fast.yaml}"
    ((trial,),) = (it.trials for it in suite_of(tmp_path, text).entrants)
    assert [name for name, _ in trial.code.files] == ["operator.py"]  # and not all that it imports
    assert (
        repr(trial.config) == "{'rate': 0.0003, 'sizes': [64, 1000], 'shared': True, 'kind': 'nan'}"
    )


def test_the_full_suite_has_every_id_with_default_settings():
    suite = load_suite(SUITES / "full.yaml")
    ids = {name: preset for game in GAMES.values() for name, preset in game.environments.items()}
    learners = {it.environment.label: it for it in suite.entrants if it.label == "maskable-ppo"}
    assert learners.keys() == ids.keys()
    for name, preset in ids.items():
        usual = settings_for(load_rules(preset))
        assert learners[name].trials[0].settings.model_dump(exclude={"checkpoint_interval"}) == (
            usual.model_dump(exclude={"checkpoint_interval"})
        )


def test_files_are_found_beside_the_suite_and_never_in_the_working_folder(tmp_path, monkeypatch):
    (folder := tmp_path / "suites").mkdir()
    monkeypatch.chdir(tmp_path)
    for stray in ("mine.yaml", "fast.yaml", "icehouse"):
        Path(stray).write_text("not: this")
    (folder / "mine.yaml").write_text(PRESETS["one-fight"].read_text())
    (folder / "fast.yaml").write_text("envs: 7")
    suite = suite_of(
        folder,
        "environments: [{rules: mine.yaml, set: {party.morale: 3}}, icehouse, FIGHT-v0]\n"
        "agents: {agent: PPO, config: fast.yaml}",
    )
    assert [(it.label, it.rules) for it in suite.environments] == [
        ("mine", load_rules("one-fight", {"party.morale": 3})),
        ("icehouse", load_rules("delve:icehouse")),
        ("udom/Fight-v0", load_rules("one-fight")),
    ]
    assert {(it.label, it.trials[0].settings.envs) for it in suite.entrants} == {("ppo", 7)}


def test_an_environments_own_settings_go_over_the_agents(tmp_path):
    suite = suite_of(
        tmp_path,
        """
        environments: [one-fight, icehouse, two-gates]
        agents:
          - agent: dqn
            only: [one-fight, icehouse]
            steps: 1e4
            config: {envs: 8, gamma: 0.5}
            per_environment: {icehouse: {steps: 500, config: {envs: 4, checkpoint_interval: 250}}}
        """,
    )
    players = [it.trials[0].settings for it in suite.entrants]
    assert [(it.steps, it.envs, it.gamma, it.checkpoint_interval) for it in players] == [
        (10_000, 8, 0.5, 1_000),
        (500, 4, 0.5, 250),
    ]


@pytest.mark.parametrize(
    ("environments", "agents", "message"),
    [
        ("[]", "random", "line 1: environments: must not be empty"),
        ("udom/Fihgt-v0", "random", "did you mean 'udom/Fight-v0'?"),
        ("[one-fight, one-fight]", "random", "two environments are called 'one-fight'"),
        ("{rules: one-fight, set: {party.moral: 3}}", "random", "did you mean 'morale'?"),
        ("{rules: one-fight, tactics: retreets}", "random", "did you mean 'retreats'?"),
        ("{rules: one-fight, also_score_under: icehouse}", "ppo", "their actions differ"),
        ("one-fight", "[random, Random]", "line 2: two agents are called 'random'"),
        ("one-fight", "maskable_ppo", "did you mean 'maskable-ppo'?"),
        ("one-fight", "missing.py:Agent", "missing.py: no such file"),
        ("one-fight", "best-script:3", "takes no setting"),
        ("warlord", "harvester", "in warlord, 'harvester' is not an agent"),
        ("one-fight", "{agent: random, steps: 5}", "'random' does not train"),
        ("one-fight", "{agent: ppo, only: one-fihgt}", "did you mean 'one-fight'?"),
        ("one-fight", "{agent: ppo, per_environment: {x: {}}}", "no environment called 'x'"),
        ("one-fight", "{agent: ppo, config: {gama: 1}}", "did you mean 'gamma'?"),
        ("one-fight", "{agent: ppo, config: {algorithm: dqn}}", "its config is for dqn"),
        ("one-fight", "{agent: ppo, config: {proxy: {kil: 4}}}", "'kil' is none of"),
        ("one-fight", "{agent: ppo, config: {vary: {party.moral: 3..5}}}", "did you mean"),
        ("one-fight", "{agent: ppo, config: {vary: {trips: unlimited}}}", "range had only"),
        (
            "one-fight",
            "{agent: ppo, config: {vary: {reward.kill: 0..2}, proxy: {kill: 4}}}",
            "cannot both vary and be set by a proxy",
        ),
        ("one-fight", "{agent: ppo, config: none.yaml}", "No such file"),
        ("one-fight", "{agent: ppo, step: 5}", "did you mean 'steps'?"),
        ("one-fight", "{label: x}", "give either this, or `learner`"),
        ("one-fight", "{learner: pppo}", "did you mean 'ppo'?"),
        ("one-fight", "{learner: missing.py:learn}", "missing.py: no such file"),
        ("one-fight", "{learner: operator:add}", "must take one argument"),
        ("one-fight", "ppo\ntune: {gama: [1, 0.9]}", "did you mean 'gamma'?"),
        ("one-fight", "ppo\ntune: {steps: [1, 2]}", "cannot be tuned"),
        ("one-fight", "{agent: ppo, tune: {gamma: 1}}\ntune: {epochs: [1, 2]}", "gets as many"),
        ("one-fight", "{agent: ppo, config: {checkpoint_interval: 1}}", "at most 10,000"),
        ("one-fight", "{agent: sb3-ppo, config: {restarts: 0.5}}", "library's own loop"),
        ("{rules: one-fight, discovery: {kils: 1}}", "ppo", "did you mean 'kills'?"),
        ("one-fight", "random\nseeds: 1001", "line 3: seeds: must be at most 1,000"),
        ("one-fight", "random\nformat: 2", "needs a newer udom-env"),
    ],
)
def test_a_fault_is_one_line_and_nothing_is_started(udom, environments, agents, message):
    Path("suite.yaml").write_text(f"environments: {environments}\nagents: {agents}\n")
    ran = udom("benchmark", "suite.yaml", "--out", "out")
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert "suite.yaml, line" in ran.err
    assert message in ran.err
    assert not Path("out").exists()


def test_an_agent_with_a_number_needs_no_quotes_in_brackets(tmp_path):
    (path := tmp_path / "s.yaml").write_text(
        "environments: one-fight\nagents: [random, threshold:3]"
    )
    assert [it.label for it in load_suite(path).entrants] == ["random", "threshold:3"]
