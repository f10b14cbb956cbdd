"""Which columns of a table are variables, which one holds the weights, and which are left out."""

import re
from collections.abc import Sequence
from typing import NoReturn

from symdbm.errors import InputError
from symdbm.files.targets import cells
from symdbm.files.targets.cells import ANSWERS, DOUBTFUL, INDEX, WEIGHT, Number, bit_strings, wordy
from symdbm.files.targets.tables import EDGE, Options, Table, listed
from symdbm.model.variables import matches

BITS, DIGITS = {-1, 0, 1}, set(range(-1, 10))
_REMARKS = re.compile(r"(?i)notes?|remarks?|comments?|description")


class Roles:
    """The `index` columns name the rows. The others are `free`, and `open` unless known to be variables."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options, present = table, options, table.present
        self.stated = [table.find(word) for word in options.columns]
        self.weight = None if options.weight in (None, "none") else table.find(str(options.weight))
        if len({*self.stated, self.weight}) <= len(self.stated):
            raise InputError("--columns and --weight name a column twice")
        fixed = {*self.stated, *(j for own in options.like for j in matches(own.name, table.names))}
        self.index = [j for j in present if j not in {*fixed, self.weight} and self._names_rows(j)]
        spare = ("energy", "chain_break_fraction") if "num_occurrences" in table.names else ()  # dimod's
        gone = {*self.index, *(j for j in present if table.name(j) in spare)} - fixed
        self.free = [j for j in present if j not in gone] or present
        self.open = [j for j in self.free if j not in fixed]
        self.numbers = {j: _numbers(list(table.values[j])[: 10 * EDGE]) for j in present}

    def choose(self) -> tuple[list[int], int | None]:
        """The columns of the variables, and that of the weights. No variables means a vector."""
        weight = self._weight() if self.options.weight is None else self.weight
        chosen = self.stated or self._variables(weight)
        if ignored := [self.table.title(j) for j in self.table.present if j != weight and j not in chosen]:
            self.table.notes.append(f"ignored {listed(ignored)}")
        return chosen, weight

    def numbers_rows(self) -> bool:
        """Whether the first column only numbers the rows, and some other is a variable."""
        plain = any(j != self.weight and not self._named(j) for j in self.free)
        return plain and 0 in self.index and self._whole(0) and not self.options.two_way

    def _names_rows(self, j: int) -> bool:
        table, top = self.table, self.table.columns[j][:EDGE]
        corner = bool(table.names) and j == table.present[0] and not table.name(j)
        return bool(corner or INDEX.fullmatch(table.name(j))) and len(set(top)) == len(top)

    def _named(self, j: int) -> bool:
        """Whether the name suggests weights. A last column without one is 0 to pandas, and x to R."""
        name, unnamed = self.table.name(j), ("", "0", "x") if self.free == [j] and self.index else ("", "0")
        suggestive = WEIGHT.fullmatch(name) or DOUBTFUL.fullmatch(name)
        return bool(suggestive) or (j == self.free[-1] and name in unnamed)

    def _whole(self, j: int) -> bool:
        top = self.table.columns[j][:EDGE]
        return all(cell.removesuffix(".0").isdecimal() for cell in top) and not bit_strings(top)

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

    def _crossed(self) -> bool:
        """Whether the table may be a two-way table: a column of different labels, and then only numbers."""
        table, (first, *rest) = self.table, sorted({*self.index[:1], *self.free})
        large = [j for j in rest if not self.numbers[j] <= BITS]
        if not (large and rest[1:] and all(map(self.numbers.get, rest)) and table.lists_once([first])):
            return False
        labelled = not self._whole(first) or {table.name(j).casefold() for j in rest} <= ANSWERS
        return labelled or (len(large) > 1 and table.length <= 10 and not self._named(rest[-1]))

    def _weight(self) -> int | None:
        table, numbers = self.table, self.numbers
        sure = [j for j in self.open if WEIGHT.fullmatch(table.name(j))]
        if sure := [j for j in sure if not all(map(wordy, table.values[j]))]:
            return self._ask(sure) if sure[1:] else sure[0]
        if table.names and not self.stated and self._crossed():
            self._ask(self.free[-1:], "; or give --two-way if each cell holds a weight")
        named = [j for j in self.open if numbers[j] and self._named(j)]
        counted = [j for j in self.open if self._counted(j)]
        if len(shares := [j for j in counted if _sums_to_one(table, j)]) == 1:
            if self._lists_states(shares[0]):
                return shares[0]
        elif len(found := [j for j in named if not self._coded(j)]) == 1:
            rivals = [j for j in counted if j not in found and not numbers[j] <= DIGITS]
            if not rivals and self._likely(found[0]) and self._lists_states(found[0]):
                return found[0]
        if self.stated:  # the others matter only if the table lists its states, and so must have weights
            repeating = [j for j in self.open if j not in counted and len(table.values[j]) < table.length]
            counted = counted if table.lists_once(self.stated + repeating) else []
        suspects = sorted({*counted, *filter(self._doubtful, named)})
        return self._ask(suspects) if suspects else None

    def _keys(self, j: int) -> list[int]:
        """The columns that say which state a weight in column j is for."""
        return (
            self.stated or [k for k in self.free if k != j] or [k for k in self.index if not self._whole(k)]
        )

    def _lists_states(self, j: int) -> bool:
        return not self._keys(j) or self.table.lists_once(self._keys(j))

    def _likely(self, j: int) -> bool:
        """Whether a column with a doubtful name, or none, holds weights if no state repeats."""
        table, own, keys = self.table, self.numbers[j], self._keys(j)
        if not keys:  # a vector
            fractions = any(x.denominator > 1 for x in own)
            return (
                fractions and bool(self.options.base(table.length)) and not DOUBTFUL.fullmatch(table.name(j))
            )
        strings = not keys[1:] and bit_strings(table.values[keys[0]], self.options.softmax)
        return bool(table.name(j)) or strings or max(own) > 9

    def _doubtful(self, j: int) -> bool:
        """Whether such a column must be asked about even if its numbers look like codes."""
        table, name, keys = self.table, self.table.name(j), self._keys(j)
        if not keys:  # samples, or a vector
            q, units = self.options.base(table.length), self.options.width
            long = bit_strings(table.values[j]) and max(self.numbers[j]) >= 1000
            return bool(
                q and min(self.numbers[j]) >= 0 and (not units or q**units == table.length) and not long
            )
        if not name:
            return not keys[1:] and bit_strings(table.values[keys[0]])
        # One of many coded variables may well be called p.
        return len(name) > 1 or not self._coded(j) or (j == self.free[-1] and self._lists_states(j))

    def _variables(self, weight: int | None) -> list[int]:
        table, chosen = self.table, [j for j in self.free if j != weight]
        if weight is not None:  # further weights, such as `percent`, or `run2` beside `run1`
            stems = [table.name(j).rstrip("0123456789") for j in range(len(table.columns))]
            twins = [j for j in self.open if WEIGHT.fullmatch(stems[j]) or stems[j] == stems[weight] != ""]
            if not (chosen := [j for j in chosen if j not in twins or self._coded(j)]):
                # R numbers a vector's entries from 1.
                return [
                    j
                    for j in self.index[-1:]
                    if self.options.units or not cells.counting(table.columns[j], 1)
                ]
        odd = [j for j in self.index if weight is not None and not self._whole(j)]
        if chosen[1:]:
            odd += [j for j in chosen if j in self.open and self._describes(j, chosen, weight)]
        if odd:
            fewer = table.option([j for j in chosen if j not in odd] or chosen[1:])
            raise InputError(
                f"{table.title(odd[0])} may be a variable, or only describe its row; name the variables, "
                f"as in --columns {fewer} or --columns {table.option(sorted({*chosen, *odd}))}"
            )
        return chosen

    def _describes(self, j: int, chosen: list[int], weight: int | None) -> bool:
        """Whether the column may be a name, a remark or a measurement, rather than a variable."""
        table, name, first = self.table, self.table.name(j), j == chosen[0]
        if INDEX.fullmatch(name) or _REMARKS.fullmatch(name):
            return True
        if first and not name and any(map(table.name, chosen)):
            return True
        if weight is not None and len(self.numbers[j]) > 1 and self._counted(j) and self._once(j, weight):
            return True
        few = 2 if first and (weight is None or self.numbers[j]) else 8
        return sum(map(bool, table.values[j])) == table.length > few and not bit_strings(table.values[j])

    def _ask(self, suspects: Sequence[int], more: str = "") -> NoReturn:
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
