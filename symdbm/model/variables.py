"""Names and labels: how the columns of a table lie on the visible units."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from operator import eq
from typing import Any

from symdbm.cube.states import Cube
from symdbm.errors import InputError
from symdbm.exact import parse, shown


def canonical(label: object) -> Fraction | str:
    """What two spellings of a label share: the number, or the word without case and spaces."""
    try:
        return parse(str(label))
    except InputError:
        return "".join(str(label).split()).casefold()


def matches(word: object, words: Sequence[str]) -> list[int]:
    """The places of this very word among the words, or else of its other spellings."""
    own = canonical(word)
    exact = [i for i, other in enumerate(words) if other == word]
    return exact or [i for i, other in enumerate(words) if canonical(other) == own]


@dataclass(frozen=True)
class Variable:
    """A named variable. Its k-th label is the number k, written in base q over as many units as it takes."""

    name: str
    labels: tuple[str, ...]

    def cube(self, q: int) -> Cube:
        width = 1
        while q**width < len(self.labels):
            width += 1
        return Cube(width, q)

    def code(self, label: object) -> int:
        if len(found := matches(label, self.labels)) != 1:
            raise InputError(f"{self.name} has no value {shown(label)}; it has {', '.join(self.labels)}")
        return found[0]


def width(variables: Sequence[Variable], q: int) -> int:
    """The number of units that these variables take."""
    return sum(variable.cube(q).n for variable in variables)


def named(variables: Sequence[Variable], cube: Cube) -> tuple[Variable, ...]:
    """The variables, checked against the cube; if there are none, x0, x1, … with one unit each."""
    if not variables:
        labels = tuple(map(str, range(cube.q)))
        return tuple(Variable(f"x{i}", labels) for i in range(cube.n))
    if width(variables, cube.q) != cube.n:
        raise InputError(f"the variables take {width(variables, cube.q)} units, but there are {cube.n}")
    if len({variable.name for variable in variables}) < len(variables):
        raise InputError("two variables have the same name")
    return tuple(variables)


def coded_alike(these: Sequence[Variable], those: Sequence[Variable], cube: Cube) -> bool:
    """Whether a state means the same to both: no name has moved, and no code stands for two labels."""
    if named((), cube) in (these, those):
        return True

    def meanings(variable: Variable) -> tuple[Any, ...]:
        labels = tuple(map(canonical, variable.labels))
        return (0, 1) if labels in [(-1, 1), ("false", "true")] else labels

    places = {canonical(variable.name): i for i, variable in enumerate(those)}
    return all(
        (own.name == other.name or places.get(canonical(own.name), i) == i)
        and own.cube(cube.q) == other.cube(cube.q)
        and all(map(eq, meanings(own), meanings(other)))
        for i, (own, other) in enumerate(zip(these, those))
    )


def unit_names(variables: Sequence[Variable], q: int) -> list[tuple[str, tuple[str, ...]]]:
    """Each unit's name and labels. The units of a wider variable are its digits: Class[0], Class[1]."""
    names = []
    for variable in variables:
        if (units := variable.cube(q).n) == 1:
            names.append((variable.name, variable.labels))
        else:
            names += [(f"{variable.name}[{digit}]", ()) for digit in range(units)]
    return names


def states(variables: Sequence[Variable], q: int) -> Iterator[int]:
    """The states of these variables' units that stand for labels, in order."""
    places = [q ** width(variables[i + 1 :], q) for i in range(len(variables))]
    for codes in product(*(range(len(variable.labels)) for variable in variables)):
        yield sum(code * place for code, place in zip(codes, places))


def decoded(variables: Sequence[Variable], q: int, digits: Iterable[int]) -> list[str | None]:
    """The labels that the first units' values stand for; None where a code has no label."""
    rest = iter(digits)
    codes = [variable.cube(q).state(islice(rest, variable.cube(q).n)) for variable in variables]
    return [own.labels[code] if code < len(own.labels) else None for own, code in zip(variables, codes)]


def spelled(variables: Sequence[Variable], q: int, digits: Sequence[int]) -> str:
    """The first units' values in words, such as `Class = 1st, Sex = Female`."""
    labels = ("?" if label is None else label for label in decoded(variables, q, digits))
    return ", ".join(f"{variable.name} = {label}" for variable, label in zip(variables, labels))


def assignment(variables: Sequence[Variable], q: int, values: Mapping[str, object]) -> dict[int, int]:
    """The unit values that `{name: label}` stands for."""
    names, units = [variable.name for variable in variables], dict[int, int]()
    for name, label in values.items():
        if len(found := matches(name, names)) != 1:
            raise InputError(f"there is no variable {shown(name)}; there are {', '.join(names)}")
        variable = variables[found[0]]
        digits = variable.cube(q).digits(variable.code(label))
        units.update(enumerate(digits, width(variables[: found[0]], q)))
    return units
