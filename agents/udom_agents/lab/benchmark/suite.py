"""A suite, with every name found and every setting resolved. Reading it is checking it."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from udom_agents.errors import BenchmarkError
from udom_agents.evaluation.tactics import TacticCounter
from udom_agents.lab.benchmark.schema import AgentEntry, RulesEntry, SuiteFile, TrainingEntry
from udom_agents.lab.benchmark.scoring import BEST_SCRIPT
from udom_agents.lab.jobs import PackedAgent, pack_agent
from udom_agents.players.loading import GENERAL_AGENTS, is_code
from udom_agents.plugins import AGENTS, plugins
from udom_agents.training.algorithms import algorithm_names
from udom_agents.training.objective import Objective
from udom_agents.training.settings import Settings, load_settings, settings_for
from udom_agents.user_code import beside
from udom_env import RuleRange, RulesError, Ruleset, UdomError, load_rules
from udom_env.core.registry import GAMES, preset_names, preset_of_ids, script_names
from udom_env.core.shown_rules import shown_features, values_of
from udom_env.files.document import Document, read_document
from udom_env.files.fields import validate
from udom_env.files.names import fold, suggest

MAX_RESULTS = 20_000
RANDOM, OPTIMAL = PackedAgent("random"), PackedAgent("optimal")
_LEAST_CHECKPOINTS = 10  # so that a short run has a curve too


@dataclass(frozen=True)
class Environment:
    label: str
    rules: Ruleset
    tactics: Sequence[str] = ()  # those to show; all are stored
    home: "Environment | None" = None  # where its learners train, if not here


@dataclass(frozen=True)
class Entrant:
    """One agent in one environment."""

    label: str
    environment: Environment
    player: Settings | PackedAgent  # a learner's settings, or a player that is fixed


@dataclass(frozen=True)
class Suite:
    name: str
    environments: Sequence[Environment]
    entrants: Sequence[Entrant]
    seeds: int
    episodes: int
    max_states: int

    @property
    def agents(self) -> list[str]:
        return list(dict.fromkeys(entrant.label for entrant in self.entrants))


def load_suite(path: Path) -> Suite:
    """Raises a UdomError that gives the line and cause of the first fault."""
    document = read_document(path)
    if not isinstance(document.data, dict):
        raise BenchmarkError(f"{path}: a suite is a mapping, with `environments` and `agents`")
    return _Reader(document, path.parent).suite(validate(SuiteFile, document), path.stem)


class _Reader:
    def __init__(self, document: Document, folder: Path) -> None:
        self._document, self._folder = document, folder
        self._environments: dict[str, Environment] = {}  # by folded label

    def suite(self, file: SuiteFile, usual_name: str) -> Suite:
        for index, entry in enumerate(file.environments):
            with self._at("environments", index):
                home = self._add_environment(entry, entry.tactics)
                if entry.also_score_under:
                    self._add_environment(entry.also_score_under, entry.tactics, home)
        if (most := len(self._environments) * len(file.agents) * file.seeds) > MAX_RESULTS:
            raise BenchmarkError(
                f"{self._document.source}: environments, agents and seeds make {most:,} results, "
                f"and the limit is {MAX_RESULTS:,}"
            )
        entrants: list[Entrant] = []
        for index, agent in enumerate(file.agents):
            with self._at("agents", index):
                label = agent.label or _built_in(agent.agent) or agent.agent
                if any(fold(label) == fold(other.label) for other in entrants):
                    raise BenchmarkError(f"two agents are called {label!r}; give one a label")
                entrants += self._entrants(agent, label)
        environments = list(self._environments.values())
        name = file.name or usual_name
        return Suite(name, environments, entrants, file.seeds, file.episodes, file.max_states)

    @contextlib.contextmanager
    def _at(self, *path: str | int) -> Iterator[None]:
        try:
            yield
        except UdomError as error:
            raise BenchmarkError(f"{self._document.place(path)}: {error}") from None

    def _add_environment(
        self, entry: RulesEntry, tactics: Sequence[str], home: Environment | None = None
    ) -> Environment:
        ids = {fold(name): name for name in preset_of_ids()}
        env_id = ids.get(fold(entry.rules)) or ids.get(f"udom/{fold(entry.rules)}")
        rules = load_rules(
            preset_of_ids()[env_id] if env_id else self._rules_source(entry.rules), entry.set
        )
        label = env_id or rules.name
        label = entry.label or (f"{label}, after {home.label}" if home else label)
        if fold(label) in self._environments:
            raise BenchmarkError(f"two environments are called {label!r}; give one a label")
        environment = Environment(label, rules, [_tactic(it, rules) for it in tactics], home)
        self._environments[fold(label)] = environment
        return environment

    def _rules_source(self, name: str) -> Path | str:
        """A file beside the suite wins over a preset. The working folder plays no part."""
        if (file := self._folder / name).is_file():
            return file.absolute()
        game, _, preset = fold(name).removesuffix(".yaml").rpartition(":")
        if game in GAMES:
            return name
        if not game and preset in preset_names():
            return f"{preset_names()[preset].name}:{preset}"
        hint = suggest(name, [*preset_of_ids(), *preset_names()])
        raise BenchmarkError(f"{name!r} is not an id, a preset or a file beside the suite; {hint}")

    def _entrants(self, entry: AgentEntry, label: str) -> Iterator[Entrant]:
        homes = [it for it in self._environments.values() if it.home is None]
        homes = [_named(name, homes) for name in entry.only] if entry.only else homes
        places = [it for it in self._environments.values() if (it.home or it) in homes]
        if (algorithm := fold(entry.agent)) not in algorithm_names():
            player = self._fixed_player(entry.agent)
            if entry.config or entry.steps or entry.per_environment:
                raise BenchmarkError(
                    f"{entry.agent!r} does not train, so it takes no config, steps or "
                    f"per_environment; the learners are {', '.join(algorithm_names())}"
                )
            for place in places:
                _check_plays(player, place)
                yield Entrant(label, place, player)
            return
        own = {_named(name, homes).label: it for name, it in entry.per_environment.items()}
        for place in places:
            home = place.home or place
            _check_same_senses(home.rules, place.rules)
            given = self._given(entry, algorithm) | self._given(own.get(home.label), algorithm)
            settings = _with_a_curve(settings_for(home.rules, given), given)
            _check_objective(settings, home, place)
            yield Entrant(label, place, settings)

    def _given(self, entry: TrainingEntry | None, algorithm: str) -> dict[str, Any]:
        if entry is None:
            return {}
        config = self._folder / entry.config if isinstance(entry.config, str) else entry.config
        steps = {"steps": entry.steps} if entry.steps else {}
        given = load_settings(config, steps, algorithm, self._folder).given()
        if given.setdefault("algorithm", algorithm) != algorithm:
            raise BenchmarkError(
                f"this agent is {algorithm}, but its config is for {given['algorithm']}"
            )
        return given

    def _fixed_player(self, name: str) -> PackedAgent:
        if fold(name).startswith(f"{BEST_SCRIPT}:"):
            raise BenchmarkError(f"the agent {BEST_SCRIPT!r} takes no setting")
        if built_in := _built_in(name):
            return PackedAgent(built_in)
        path = (self._folder / name).absolute()
        if is_code(name) and not path.exists():
            return pack_agent(beside(self._folder, name))
        if not path.exists():
            raise BenchmarkError(
                f"{name!r} is not an algorithm, an agent, a training run or zip beside the suite, "
                f"or file.py:Class; {suggest(name, _built_in_names())}"
            )
        return pack_agent(str(path))


def _built_in_names() -> list[str]:
    return [*algorithm_names(), *GENERAL_AGENTS, *plugins(AGENTS), BEST_SCRIPT, *script_names()]


def _built_in(name: str) -> str | None:
    """In its usual spelling. None for a path, whose case may matter."""
    return fold(name) if fold(name).partition(":")[0] in _built_in_names() else None


def _named(name: str, environments: Sequence[Environment]) -> Environment:
    labels = {fold(it.label): it for it in environments}
    if found := labels.get(fold(name)) or labels.get(f"udom/{fold(name)}"):
        return found
    hint = suggest(name, [it.label for it in environments])
    raise BenchmarkError(f"this agent has no environment called {name!r}; {hint}")


def _tactic(name: str, rules: Ruleset) -> str:
    known = {fold(it): it for it in TacticCounter(rules, 1).means()}
    if fold(name) not in known:
        raise BenchmarkError(f"{rules.name} counts no {name!r}; {suggest(name, known.values())}")
    return known[fold(name)]


def _with_a_curve(settings: Settings, given: dict[str, Any]) -> Settings:
    if "checkpoint_interval" in given:
        return settings
    interval = min(settings.checkpoint_interval, max(settings.steps // _LEAST_CHECKPOINTS, 1))
    return settings.model_copy(update={"checkpoint_interval": interval})


def _check_same_senses(trained: Ruleset, scored: Ruleset, how: str = "on") -> None:
    for kind in ("action", "feature"):
        if getattr(trained, f"{kind}_names") != getattr(scored, f"{kind}_names"):
            raise BenchmarkError(
                f"a network trained {how} {trained.name} cannot be scored under "
                f"{scored.name}: their {kind}s differ"
            )


def _check_objective(settings: Settings, home: Environment, place: Environment) -> None:
    """The proxy and the range must suit the game, and the network must fit where it is scored."""
    played = Objective(home.rules, settings.proxy, settings.vary).paying
    if isinstance(played, RuleRange):
        _check_same_senses(played.variants[0], place.rules, "on this range of")
        try:
            shown_features(played.shown, values_of(place.rules, list(played.vary)))
        except RulesError as error:
            raise BenchmarkError(f"in {place.label}, {error}") from None


class _NeedsSolving(Exception):
    pass


def _do_not_solve() -> NoReturn:
    raise _NeedsSolving


def _check_plays(player: PackedAgent, place: Environment) -> None:
    if player.name == BEST_SCRIPT:
        return
    try:
        with contextlib.suppress(_NeedsSolving):  # by then the name is known to be good
            player.make(place.rules, solver=_do_not_solve)
    except UdomError as error:
        raise BenchmarkError(f"in {place.label}, {error}") from None
