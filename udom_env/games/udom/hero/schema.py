"""What the rules files of UDOM's games have in common, and the dice that follow from it."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from udom_env.api import AnyCase, ByName, Distribution, FaultAt, KeyPath, Names, Spec, fold, option
from udom_env.dice.middie import Criticals, Pool, with_offers
from udom_env.games.udom.hero.catalogue import merged, shipped
from udom_env.games.udom.hero.character import BARE_HANDS, Attributes, Build, Hero
from udom_env.games.udom.hero.gear import (
    Ability,
    Armor,
    ArmorRules,
    Arms,
    FightRules,
    Foe,
    Style,
    Tool,
    Weapon,
)
from udom_env.games.udom.hero.limits import MAX_ENTRIES
from udom_env.games.udom.hero.system import (
    PLAIN_SKILLS,
    SAVES,
    AttributeTotal,
    Challenge,
    Derived,
    Middie,
    Skills,
    rank_cost,
)

_LIMITED = Field(max_length=MAX_ENTRIES)
_FLAG = TypeAdapter(bool)
_NO_ARMOR = Armor(hp=0)


class UdomSpec(Spec):
    """A game's schema derives from this. Its validators run before the game's own."""

    middie: Middie = option(Middie, "how Middie dice are built and read")
    skills: Skills = option(Skills, "how a skill's die joins a pool")
    attribute_total: AttributeTotal = option(AttributeTotal, "what attributes may sum to")
    derived: Derived = option(
        Derived, "the attributes behind each pool, and those that add up to HP"
    )
    criticals: Annotated[Criticals, AnyCase] = option(
        "reach", "whether a margin must reach a critical number, or exceed it"
    )
    armor: ArmorRules = option(ArmorRules, "what armor does, besides adding HP")
    fight: FightRules = option(FightRules, "the numbers behind defending and heavy blows")
    catalogue: bool = option(
        True, "whether builds, gear and foes add to the shipped ones, or change them"
    )
    builds: Annotated[dict[str, Build], _LIMITED, ByName] = option(dict, "characters, by name")
    styles: Annotated[dict[str, Style], _LIMITED, ByName] = option(
        dict, "fighting styles, by name; each is a skill"
    )
    weapons: Annotated[dict[str, Weapon], _LIMITED, ByName] = option(dict, "weapons, by name")
    armors: Annotated[dict[str, Armor], _LIMITED, ByName] = option(dict, "armors, by name")
    tools: Annotated[dict[str, Tool], _LIMITED, ByName] = option(dict, "gear and magic, by name")
    foes: Annotated[dict[str, Foe], _LIMITED, ByName] = option(dict, "foes, by name")

    @property
    def skill_names(self) -> tuple[str, ...]:
        return (*PLAIN_SKILLS, *self.styles)

    @property
    def abilities(self) -> dict[str, tuple[str, Ability]]:
        """Every ability, with its style."""
        styles = self.styles.items()
        return {name: (style, it) for style, its in styles for name, it in its.abilities.items()}

    def character(self, hero: Hero) -> Build:
        """The sheet of a hero that has been through `check_hero`."""
        build = self.builds[hero.build] if hero.build else Build(weapon=BARE_HANDS)
        changes = {key: it for key, it in hero if it is not None and key in Build.model_fields}
        changes["attributes"] = build.attributes.model_copy(update=hero.attributes)
        changes["ranks"] = build.ranks | hero.ranks
        return build.but(**changes)

    def weapon(self, name: str) -> Weapon:
        """One of `weapons`, or a hero's bare hands."""
        return self.weapons.get(name) or Weapon(**dict(self.fight.unarmed))

    def hp_of(self, hero: Build) -> int:
        return sum(getattr(hero.attributes, name) for name in self.derived.hp)

    def armor_of(self, wearer: Build | Foe) -> Armor:
        return self.armors[wearer.armor] if wearer.armor else _NO_ARMOR

    def arms_of(self, foe: Foe, disarmed: bool = False) -> Arms:
        if foe.weapon and not disarmed:
            return self.weapons[foe.weapon]
        return foe.natural or self.fight.unarmed

    def skill_for(self, hero: Build, challenge: Challenge) -> str | None:
        """For Combat, the style of the weapon in hand, if it has one."""
        return self.weapon(hero.weapon).style if challenge == "combat" else challenge

    def points_used(self, hero: Build, skill: str) -> int:
        known = [self.abilities[name] for name in hero.abilities]
        on_abilities = sum(ability.cost for style, ability in known if style == skill)
        return on_abilities + sum(map(rank_cost, range(1, hero.ranks.get(skill, 0) + 1)))

    def pool(self, hero: Build, challenge: Challenge) -> Pool:
        """What the hero rolls in a challenge. For Combat this is Defense."""
        tools = [self.tools[name] for name in hero.tools]
        offers = tuple(tool.offers for tool in tools if tool.challenge == challenge)
        return self._pool(hero, SAVES[challenge], self.skill_for(hero, challenge), offers)

    def attack_pool(self, hero: Build) -> Pool:
        return self._pool(hero, "attack", self.skill_for(hero, "combat"), ())

    def bonus(self, hero: Build, challenge: Challenge) -> int:
        return -self.armor_of(hero).burden if challenge in ("stealth", "chase") else 0

    def margins(self, hero: Build, challenge: Challenge, against: Pool) -> Distribution:
        """The margin of a check, bonus included. It succeeds from `middie.least_margin` up."""
        bonus = self.bonus(hero, challenge)
        return self.middie.margins(self.pool(hero, challenge), against).mapped(bonus.__add__)

    def chance(self, hero: Build, challenge: Challenge, against: Pool) -> Fraction:
        return self.middie.chance(self.pool(hero, challenge), against, self.bonus(hero, challenge))

    def _pool(self, hero: Build, derived: str, skill: str | None, offers: Pool) -> Pool:
        scores = [getattr(hero.attributes, name) for name in getattr(self.derived, derived)]
        if skill and (rank := hero.ranks.get(skill, 0)):
            offers = (*offers, self.middie.die_of_rank(rank + self.skills.head_start))
        own = tuple(map(self.middie.die_of_attribute, scores))
        return with_offers(own, offers, always=self.skills.use == "always")

    @classmethod
    def shipped_catalogue(cls) -> Mapping[str, Any]:
        """A game may add sections of its own."""
        return shipped()

    @model_validator(mode="before")
    @classmethod
    def _add_catalogue(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        wanted = next((it for key, it in value.items() if fold(str(key)) == "catalogue"), True)
        try:
            is_wanted = _FLAG.validate_python(fold(wanted) if isinstance(wanted, str) else wanted)
        except ValidationError:
            return value  # the field's own check says what is wrong
        return merged(cls.shipped_catalogue(), value) if is_wanted else value

    @model_validator(mode="after")
    def _check_catalogue(self) -> Self:
        self._check_styles()
        styles, skills = Names("style", self.styles), Names("skill", self.skill_names)
        for name, weapon in self.weapons.items():
            weapon.style = weapon.style and styles.resolve(weapon.style, ("weapons", name, "style"))
        for name, foe in self.foes.items():
            self._resolve_arms(foe, ("foes", name))
        for name, build in self.builds.items():
            path = ("builds", name)
            self._resolve_sheet(build, path)
            build.points = skills.resolve_keys(build.points, (*path, "points"))
            self._check_build(name)
        return self

    def check_hero(self, hero: Hero, path: KeyPath) -> None:
        """For a game's validator. Spells each reference as its definition does."""
        if hero.build:
            hero.build = Names("build", self.builds).resolve(hero.build, (*path, "build"))
        attributes = Names("attribute", Attributes.model_fields)
        hero.attributes = attributes.resolve_keys(hero.attributes, (*path, "attributes"))
        self._resolve_sheet(hero, path)
        self._check_sheet(self.character(hero), path)

    def _check_styles(self) -> None:
        owners: dict[str, str] = {}
        for name, style in self.styles.items():
            if fold(name) in SAVES:
                raise FaultAt(("styles", name), "a style cannot have the name of a challenge")
            for ability in style.abilities:
                path = ("styles", name, "abilities", ability)
                if fold(ability) in ("attack", "defend", "parley", "run"):
                    raise FaultAt(path, "an ability cannot have the name of a plain action")
                if owners.setdefault(fold(ability), name) != name:
                    raise FaultAt(path, f"is already an ability of {owners[fold(ability)]!r}")

    def _resolve_arms(self, bearer: Build | Hero | Foe, path: KeyPath) -> None:
        if bearer.weapon:
            known = [BARE_HANDS, *self.weapons] if isinstance(bearer, Hero) else self.weapons
            bearer.weapon = Names("weapon", known).resolve(bearer.weapon, (*path, "weapon"))
        if bearer.armor:
            bearer.armor = Names("armor", self.armors).resolve(bearer.armor, (*path, "armor"))

    def _resolve_sheet(self, sheet: Build | Hero, path: KeyPath) -> None:
        self._resolve_arms(sheet, path)
        sheet.ranks = Names("skill", self.skill_names).resolve_keys(sheet.ranks, (*path, "ranks"))
        for part, kind in (("abilities", "ability"), ("tools", "tool")):
            if given := getattr(sheet, part):
                names = Names(kind, getattr(self, part))
                spelled = [names.resolve(name, (*path, part, n)) for n, name in enumerate(given)]
                setattr(sheet, part, list(dict.fromkeys(spelled)))

    def _check_build(self, name: str) -> None:
        """A file can rule out a shipped build that it never names, so say where that comes from."""
        try:
            self._check_sheet(self.builds[name], ("builds", name))
        except FaultAt as fault:
            if not self.catalogue or name not in self.shipped_catalogue()["builds"]:
                raise
            hint = f"{name!r} is a shipped build: change it to fit, or set 'catalogue: false'"
            raise FaultAt(fault.path, f"{fault}; {hint}") from None

    def _check_sheet(self, hero: Build, path: KeyPath) -> None:
        total, allowed = sum(score for _, score in hero.attributes), self.attribute_total
        if not allowed.least <= total <= allowed.most:
            cause = f"they sum to {total}, and must sum to {allowed.least} to {allowed.most}"
            raise FaultAt((*path, "attributes"), f"{cause} (attribute_total)")
        for number, name in enumerate(hero.abilities):
            style, ability = self.abilities[name]
            if (rank := hero.ranks.get(style, 0)) < ability.rank:
                cause = f"{name!r} needs rank {ability.rank} in the style {style!r}, not {rank}"
                raise FaultAt((*path, "abilities", number), cause)


def forbidding(spec: Any, tactic: str) -> Any:
    """A game's spec with one more entry under its `forbid` key."""
    return spec.model_copy(update={"forbid": sorted({*spec.forbid, tactic})})
