"""How much a step covers: its variables and their ranges, as data. Text is only ever printed from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")
Row = tuple[tuple[str, Any], ...]
"""One choice of the listed variables, such as (("q", 3), ("n", 2))."""


def distinct(groups: Iterable[Iterable[T]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(item for group in groups for item in group))


class Range(NamedTuple):
    """All whole numbers from `least` to `most`; None is no limit."""

    name: str
    least: int | None
    most: int | None = None

    def admits(self, value: Any) -> bool:
        if not isinstance(value, int):
            return False
        return (self.least is None or self.least <= value) and (self.most is None or value <= self.most)

    @property
    def is_full(self) -> bool:
        return self.most is None and (self.least is None or self.least <= 1)

    def __str__(self) -> str:
        if self.most is None:
            return f"{self.name} ≥ {self.least}"
        return (
            f"{self.name} ≤ {self.most}"
            if self.least is None
            else f"{self.name} = {self.least} to {self.most}"
        )


@dataclass(frozen=True)
class Region:
    """All of the `noun`, at each of the rows and throughout the ranges, where the conditions hold."""

    noun: str
    rows: tuple[Row, ...] = ((),)
    ranges: tuple[Range, ...] = ()
    conditions: tuple[str, ...] = ()
    of: str = ""
    up_to_symmetry: bool = False

    def at(self, outer: Row) -> "Region":
        """Within one case. A variable that both name must meet both, so nesting only ever narrows."""
        given = dict(outer)
        inside = all(own.admits(given[own.name]) for own in self.ranges if own.name in given)
        rows = [row for row in self.rows if inside and all(given.get(name, x) == x for name, x in row)]
        ranges = tuple(own for own in self.ranges if own.name not in given)
        noun = "cases" if self.noun == "sizes" and not ranges else self.noun
        return replace(self, noun=noun, rows=tuple(distinct([outer, row]) for row in rows), ranges=ranges)

    @property
    def limits(self) -> str:
        words = [f"of {self.of}"] if self.of else []
        if any(self.rows):
            words.append(f"at {_listed(self.rows)}")
        if limited := [*(str(own) for own in self.ranges if not own.is_full), *self.conditions]:
            words.append(f"with {', '.join(limited)}")
        return " ".join(words) + (", up to symmetry" if self.up_to_symmetry else "")


@dataclass(frozen=True)
class Scope:
    """What is covered lies in each of the regions. With none, it is particular instances."""

    regions: tuple[Region, ...] = ()

    @classmethod
    def listed(cls, noun: str, of: str = "", **sizes: int) -> "Scope":
        return cls((Region(noun, (tuple(sizes.items()),), of=of),))

    @classmethod
    def from_least(cls, sizes: Iterable[tuple[str, int]]) -> "Scope":
        """Each of these sizes, from its least value up."""
        return cls((Region("sizes", ranges=tuple(Range(*size) for size in sorted(sizes))),))

    @classmethod
    def weakest(cls, scopes: Sequence["Scope"]) -> "Scope":
        if not all(scope.regions for scope in scopes):
            return INSTANCES
        return cls(distinct(scope.regions for scope in scopes))

    @classmethod
    def over(cls, cases: Iterable[tuple[Row, Sequence[Region]]], listed: set[str]) -> "Scope":
        """From each case's row and its steps' regions. `listed` names the variables that the user listed."""
        rows: dict[tuple[Region, int], dict[Row, None]] = {}
        for outer, inner in cases:
            kinds: list[Region] = []
            for region in (own.at(outer) for own in inner):
                # Two steps of one case each limit it, so their rows are kept apart.
                kinds.append(replace(region, rows=()))
                rows.setdefault((kinds[-1], kinds.count(kinds[-1])), {}).update(dict.fromkeys(region.rows))
        if not all(rows.values()):
            return INSTANCES
        return cls(tuple(replace(kind, rows=_without_echoes(own, listed)) for (kind, _), own in rows.items()))

    def __str__(self) -> str:
        if not self.regions:
            return "these instances"
        alike: dict[str, list[Region]] = {}
        for region in self.regions:
            alike.setdefault(region.limits, []).append(region)
        # What has no limits says nothing beside what has.
        return "; ".join(_words(own) for limits, own in alike.items() if limits or len(alike) == 1)


INSTANCES = Scope()


def _without_echoes(rows: Iterable[Row], listed: set[str]) -> tuple[Row, ...]:
    """Less any size that only repeats a listed variable, as the n of each case's own network does."""
    tables = list(map(dict, rows))

    def echoes(name: str) -> bool:
        return name not in listed and any(all(x.get(name) == x.get(own) for x in tables) for own in listed)

    gone = set(filter(echoes, distinct(tables)))
    return distinct([[tuple((name, x) for name, x in row.items() if name not in gone) for row in tables]])


def _words(regions: list[Region]) -> str:
    """Of "sizes" and "cases", only the narrower is said, and neither beside another noun."""
    nouns, first = [region.noun for region in regions], regions[0]
    limited = ", ".join(str(own) for own in first.ranges if not own.is_full)
    if set(nouns) == {"sizes"} and limited and not any(first.rows):
        return f"all {limited} {replace(first, ranges=()).limits}".strip()
    said = [noun for noun in dict.fromkeys(nouns) if noun not in ("sizes", "cases")] or [min(nouns)]
    return f"all {' and '.join(said)} {first.limits}".strip()


def _listed(rows: Sequence[Row]) -> str:
    """Such as `q = 3, n = 1 to 5 and q = 4, n = 2`."""
    rows = list(filter(None, rows))
    groups = [(outer, [row[-1] for row in own]) for outer, own in groupby(rows, lambda row: row[:-1])]
    if len(groups) > 1 and all(outer and last == groups[0][1] for outer, last in groups):
        return f"{_listed([outer for outer, _ in groups])} and {_values(groups[0][1])} for each"
    return " and ".join(", ".join([*(_values([x]) for x in outer), _values(last)]) for outer, last in groups)


def _values(named: Sequence[tuple[str, Any]]) -> str:
    groups = groupby(named, lambda x: x[0])
    return " and ".join(f"{name} = {_run([x for _, x in group])}" for name, group in groups)


def _run(values: list[Any]) -> str:
    first, count = values[0], len(values)
    if count > 2 and isinstance(first, int) and values == list(range(first, first + count)):
        return f"{first} to {values[-1]}"
    return ", ".join("-".join(map(str, x)) if isinstance(x, tuple) else str(x) for x in values)
