"""Which columns of a table are variables, which one holds the weights, and which are left out."""

import re
from typing import NoReturn

from symdbm.errors import InputError
from symdbm.files.targets import cells
from symdbm.files.targets.cells import ANSWERS, DOUBTFUL, INDEX, WEIGHT, Number, bit_strings, wordy
from symdbm.files.targets.tables import EDGE, Options, Table, listed
from symdbm.model.variables import matches

BITS, DIGITS = {-1, 0, 1}, set(range(-1, 10))
_REMARKS = re.compile(r"(?i)notes?|remarks?|comments?|description")


def numbers_rows(table: Table, options: Options) -> bool:
    """Whether the first column only numbers the rows, and some other is a variable."""
    roles = Roles(table, options)
    plain = any(j != roles.weight and not roles.named(j) for j in roles.free)
    return plain and 0 in roles.index and roles.whole(0) and not options.two_way


class Roles:
    """The `index` columns name the rows. The others are `free`, and `open` unless known to be variables."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options, present = table, options, table.present
        self.stated = [table.find(word) for word in options.columns]
        self.weight = None if options.weight in (None, "none") else table.find(str(options.weight))
        if len({*self.stated, self.weight}) <= len(self.stated):
            raise InputError("--columns and --weight name a column twice")
        fixed = {*self.stated, *(j for own in options.like for j in matches(own.name, table.names))}
        index = [
            j
            for j in present
            if INDEX.fullmatch(table.name(j)) or (table.names and j == present[0] and not table.name(j))
        ]
        index = [
            j for j in index if len({*table.columns[j][:EDGE]}) == len(table.rows[:EDGE]) and present[1:]
        ]
        self.index = [j for j in index if j not in {*fixed, self.weight}]
        spare = ("energy", "chain_break_fraction") if "num_occurrences" in table.names else ()  # dimod's
        self.free = [
            j for j in present if j in fixed or not (j in self.index or table.name(j) in spare)
        ] or present
        self.open = [j for j in self.free if j not in fixed]
        self.numbers = {j: _numbers(list(table.values[j])[: 10 * EDGE]) for j in present}

    def choose(self) -> tuple[list[int], int | None]:
        """The columns of the variables, and that of the weights. No variables means a vector."""
        weight = self._weight() if self.options.weight is None else self.weight
        chosen = self.stated or self._variables(weight)
        if ignored := [self.table.title(j) for j in self.table.present if j != weight and j not in chosen]:
            self.table.notes.append(f"ignored {listed(ignored)}")
        return chosen, weight

    def named(self, j: int) -> bool:
        """Whether the name suggests weights. A last column without one is 0 to pandas, and x to R."""
        name, unnamed = self.table.name(j), ("", "0", "x") if self.free == [j] and self.index else ("", "0")
        return bool(WEIGHT.fullmatch(name) or DOUBTFUL.fullmatch(name)) or (
            j == self.free[-1] and name in unnamed
        )

    def whole(self, j: int) -> bool:
        return all(
            cell.removesuffix(".0").isdecimal() for cell in self.table.columns[j][:EDGE]
        ) and not bit_strings(self.table.values[j])

    def _once(self, *gone: int | None) -> bool:
        """Whether no state repeats without these columns."""
        return self.table.lists_once([j for j in self.free if j not in gone])

    def _coded(self, j: int) -> bool:
        """Whether the column has no numbers but 0 and ±1, or but digits that another column has too."""
        own = self.numbers[j]
        return own <= BITS or any(own <= self.numbers[k] <= DIGITS for k in self.free if k != j)

    def _counted(self, j: int) -> bool:
        """Whether the column's numbers might be weights, rather than the codes of a variable."""
        own, strings = self.numbers[j], bit_strings(self.table.values[j]) and j not in self.free[1:][-1:]
        run = own <= set(range(-1, len(own) + 1)) and len(own) < self.table.length
        return not (self._coded(j) or strings) and (not run or self._once(j))

    def _weight(self) -> int | None:
        table, numbers, (first, *rest) = self.table, self.numbers, [*self.index[:1], *self.free]
        if sure := [
            j for j in self.open if WEIGHT.fullmatch(table.name(j)) and not all(map(wordy, table.values[j]))
        ]:
            return self._ask(sure) if sure[1:] else sure[0]
        named = [j for j in self.open if numbers[j] and self.named(j)]
        suspects = [j for j in self.open if self._counted(j)]
        if (
            rest[1:]
            and table.names
            and not self.stated
            and all(map(numbers.get, rest))
            and table.lists_once([first])
        ):
            large = [j for j in rest if not numbers[j] <= BITS]
            answers = {table.name(j).casefold() for j in rest} <= ANSWERS
            if large and (
                answers or not self.whole(first) or (large[1:] and table.length <= 10 and not named)
            ):
                self._ask(large, "; or give --two-way if each cell holds a weight")
        shares = [j for j in suspects if _sums_to_one(table, j)]
        if len(found := shares or [j for j in named if not self._coded(j)]) == 1:
            j = found[0]
            fractions = any(x.denominator > 1 for x in numbers[j])
            labels = [k for k in self.index if not self.whole(k)]
            if others := self.stated or [k for k in self.free if k != j] or labels:
                strings = len(others) == 1 and bit_strings(table.values[others[0]], self.options.softmax)
                rivals = [k for k in suspects if k not in {j, *self.stated} and not numbers[k] <= DIGITS]
                likely = shares or ((table.name(j) or max(numbers[j]) > 9) and not rivals)
                if (strings and not table.name(j)) or (likely and table.lists_once(others)):
                    return j
            elif shares or (
                self.options.base(table.length) and fractions and not DOUBTFUL.fullmatch(table.name(j))
            ):
                return j
        if self.stated:  # the others matter only if the table lists its states, and so must have weights
            repeating = [j for j in self.open if j not in suspects and len(table.values[j]) < table.length]
            suspects = suspects if table.lists_once(self.stated + repeating) else []
        if len(self.free) == len(self.options.like) or (self.options.units and len(self.free) == 1):
            suspects = [j for j in suspects if any(x.denominator > 1 for x in numbers[j])]
        if suspects := sorted({*suspects, *filter(self._doubtful, named)}):
            self._ask(suspects)
        return None

    def _doubtful(self, j: int) -> bool:
        """Whether a column that is `named` as weights must be asked about, whatever its numbers."""
        table, name = self.table, self.table.name(j)
        if self.free == [j]:  # samples, or a vector
            q, units = self.options.base(table.length), self.options.width
            fits = q and min(self.numbers[j]) >= 0 and (not units or q**units == table.length)
            long = bit_strings(table.values[j]) and max(self.numbers[j]) >= 1000
            return bool(fits and not long) or not all(map(self.whole, self.index))
        if not name:
            return len(self.free) == 2 and bit_strings(table.values[self.free[0]])
        # One of many coded variables may well be called p.
        return len(name) > 1 or not self._coded(j) or (j == self.free[-1] and self._once(j))

    def _variables(self, weight: int | None) -> list[int]:
        table, chosen = self.table, [j for j in self.free if j != weight]
        if weight is not None:  # further weights, such as `percent`, or `run2` beside `run1`
            stems = [table.name(j).rstrip("0123456789") for j in range(len(table.columns))]
            twins = [j for j in self.open if WEIGHT.fullmatch(stems[j]) or stems[j] == stems[weight] != ""]
            if not (chosen := [j for j in chosen if j not in twins or self._coded(j)]):
                ranks = tuple(map(str, range(1, len(table.rows) + 1)))  # R numbers a vector's entries
                return [j for j in self.index[-1:] if self.options.units or table.columns[j] != ranks]
        odd = [j for j in self.index if weight is not None and not self.whole(j)]
        for j in sorted({*chosen} & {*self.open}) if chosen[1:] else ():
            name, first = table.name(j), j == chosen[0]
            few = 2 if first and (weight is None or self.numbers[j]) else 8
            apart = len(table.values[j]) == table.length > few and not bit_strings(table.values[j])
            measure = (
                weight is not None and len(self.numbers[j]) > 1 and self._counted(j) and self._once(j, weight)
            )
            corner = first and not name and any(map(table.name, chosen))
            if apart or measure or corner or INDEX.fullmatch(name) or _REMARKS.fullmatch(name):
                odd.append(j)
        if odd:
            fewer = table.option([j for j in chosen if j not in odd] or chosen[1:])
            raise InputError(
                f"{table.title(odd[0])} may be a variable, or only describe its row; name the variables, "
                f"as in --columns {fewer} or --columns {table.option(sorted({*chosen, *odd}))}"
            )
        return chosen

    def _ask(self, suspects: list[int], more: str = "") -> NoReturn:
        raise InputError(
            f"{' and '.join(map(self.table.title, suspects[-4:]))} may hold weights; say which does, as in "
            f"--weight {self.table.option(suspects[-1:])}, or --weight none if each row is a sample{more}"
        )


def _numbers(values: list[str]) -> set[Number]:
    """The cells' values, if half of them are numbers."""
    found = list(filter(cells.numeric, values))
    if 2 * len(found) < len(values) or any(map(cells.padded, found)):
        return set()
    return {value for cell in found for read in cells.readings([cell]).values() for value in read.values()}


def _sums_to_one(table: Table, j: int) -> bool:
    rows = list(zip(table.columns[j], table.rows))
    found = [read for read in cells.readings(table.values[j]).values() if min(read.values()) >= 0]
    return any(98 <= 100 * sum(read[cell] * row.repeats for cell, row in rows) <= 102 for read in found)
