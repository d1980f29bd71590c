"""A suite, with every name found and every setting resolved. Reading it is checking it."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from udom_agents.errors import BenchmarkError
from udom_agents.evaluation.simulate import LANGUAGE_GAMES
from udom_agents.evaluation.tactics import TacticCounter
from udom_agents.lab.benchmark.learners import LearnerReader
from udom_agents.lab.benchmark.schema import AgentEntry, EnvironmentEntry, RulesEntry, SuiteFile
from udom_agents.lab.benchmark.scoring import BEST_SCRIPT
from udom_agents.lab.benchmark.trial import Trial
from udom_agents.lab.jobs import PackedAgent, pack_agent
from udom_agents.players import Agent
from udom_agents.players.language import LanguageAgent
from udom_agents.players.loading import GENERAL_AGENTS, is_code
from udom_agents.plugins import AGENTS, plugins
from udom_agents.training.algorithms import algorithm_names
from udom_agents.training.objective import Objective
from udom_agents.training.settings import Settings
from udom_agents.user_code import beside
from udom_env import RuleRange, RulesError, Ruleset, UdomError, load_rules
from udom_env.core.registry import GAMES, preset_names, preset_of_ids, script_names
from udom_env.core.shown_rules import shown_features, values_of
from udom_env.files.document import Document, read_document
from udom_env.files.fields import validate
from udom_env.files.names import fold, suggest

MAX_RESULTS = 20_000
RANDOM, OPTIMAL = PackedAgent("random"), PackedAgent("optimal")
_SEEDED_PLAYERS = ("planner", "explorer")


@dataclass(frozen=True)
class Environment:
    label: str
    rules: Ruleset
    tactics: Sequence[str] = ()  # those to show; all are stored
    home: "Environment | None" = None  # where its learners train, if not here
    tier: str | None = None
    # The least of some figures of a curve, at which a learner has found its exploit.
    discovery: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Entrant:
    """One agent in one environment."""

    label: str
    environment: Environment
    episodes: int
    player: PackedAgent | None = None  # one that is fixed
    trials: Sequence[Trial] = ()  # a learner's, of which tuning picks one
    is_seeded: bool = True  # whether another seed makes another player


@dataclass(frozen=True)
class Suite:
    name: str
    environments: Sequence[Environment]
    entrants: Sequence[Entrant]
    seeds: int
    tuning_seeds: int
    episodes: int
    max_states: int

    @property
    def agents(self) -> list[str]:
        return list(dict.fromkeys(entrant.label for entrant in self.entrants))


def load_suite(path: Path, keep_checkpoints: bool = False) -> Suite:
    """Raises a UdomError that gives the line and cause of the first fault."""
    document = read_document(path)
    if not isinstance(document.data, dict):
        raise BenchmarkError(f"{path}: a suite is a mapping, with `environments` and `agents`")
    suite = _Reader(document, path.parent).suite(validate(SuiteFile, document), path.stem)
    if not keep_checkpoints:
        return suite
    entrants = [
        replace(it, trials=[trial.with_settings(keep_checkpoints=True) for trial in it.trials])
        for it in suite.entrants
    ]
    return replace(suite, entrants=entrants)


class _Reader:
    def __init__(self, document: Document, folder: Path) -> None:
        self._document, self._folder = document, folder
        self._environments: dict[str, Environment] = {}  # by folded label

    def suite(self, file: SuiteFile, usual_name: str) -> Suite:
        for index, entry in enumerate(file.environments):
            with self._at("environments", index):
                home = self._add_environment(entry, entry)
                if entry.also_score_under:
                    self._add_environment(entry.also_score_under, entry, home)
        if (most := len(self._environments) * len(file.agents) * file.seeds) > MAX_RESULTS:
            raise BenchmarkError(
                f"{self._document.source}: environments, agents and seeds make {most:,} results, "
                f"and the limit is {MAX_RESULTS:,}"
            )
        entrants: list[Entrant] = []
        for index, agent in enumerate(file.agents):
            with self._at("agents", index):
                label = agent.label or _built_in(agent.name) or agent.name
                if any(fold(label) == fold(other.label) for other in entrants):
                    raise BenchmarkError(f"two agents are called {label!r}; give one a label")
                entrants += self._entrants(agent, label, file)
        environments = list(self._environments.values())
        name = file.name or usual_name
        numbers = file.seeds, file.tuning_seeds, file.episodes, file.max_states
        return Suite(name, environments, entrants, *numbers)

    @contextlib.contextmanager
    def _at(self, *path: str | int) -> Iterator[None]:
        try:
            yield
        except UdomError as error:
            raise BenchmarkError(f"{self._document.place(path)}: {error}") from None

    def _add_environment(
        self, entry: RulesEntry, whole: EnvironmentEntry, home: Environment | None = None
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
        tactics = [_tactic(it, rules) for it in whole.tactics]
        discovery = {
            "return" if fold(name) == "return" else f"tactics/{_tactic(name, rules)}": least
            for name, least in ({} if home else whole.discovery).items()
        }
        environment = Environment(label, rules, tactics, home, whole.tier, discovery)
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

    def _entrants(self, entry: AgentEntry, label: str, file: SuiteFile) -> Iterator[Entrant]:
        homes = [it for it in self._environments.values() if it.home is None]
        homes = [_named(name, homes) for name in entry.only] if entry.only else homes
        places = [it for it in self._environments.values() if (it.home or it) in homes]
        episodes = entry.episodes or file.episodes
        if entry.learner or fold(entry.name) in algorithm_names():
            reader = LearnerReader(entry, file, self._folder)
            own = {_named(name, homes).label: it for name, it in entry.per_environment.items()}
            for place in places:
                home = place.home or place
                _check_same_senses(home.rules, place.rules)
                trials = reader.trials(home.rules, own.get(home.label))
                for trial in trials:
                    _check_objective(trial.settings, home, place)
                yield Entrant(label, place, episodes, trials=trials)
            return
        player = self._fixed_player(entry.name)
        if entry.config or entry.steps or entry.per_environment or entry.tune:
            raise BenchmarkError(
                f"{entry.name!r} does not train, so it takes no config, steps, tune or "
                f"per_environment; the learners are {', '.join(algorithm_names())}, and a "
                "function of your own goes under `learner`"
            )
        has_code = any(name.endswith(".py") for name, _ in player.files)
        is_seeded = has_code or player.name.partition(":")[0] in _SEEDED_PLAYERS
        for place in places:
            if isinstance(_built(player, place), LanguageAgent):
                few = entry.episodes or min(episodes, LANGUAGE_GAMES)
                yield Entrant(label, place, few, player, is_seeded=False)
            else:
                yield Entrant(label, place, episodes, player, is_seeded=is_seeded)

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
    kind, colon, setting = name.partition(":")
    if fold(kind) == "hf":
        return f"hf{colon}{setting}"
    return fold(name) if fold(kind) in _built_in_names() else None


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


def _built(player: PackedAgent, place: Environment) -> Agent | None:
    """To check that it plays there. None for one that takes a solve or a search to build."""
    if player.name in (BEST_SCRIPT, "planner"):
        return None
    try:
        return player.check(place.rules)
    except UdomError as error:
        raise BenchmarkError(f"in {place.label}, {error}") from None
