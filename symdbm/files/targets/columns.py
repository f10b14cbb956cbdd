"""Which columns of a table are variables, which one holds the weights, and which are left out."""

import re

from symdbm.errors import InputError
from symdbm.files.targets.cells import INDEX, WEIGHT, amount, bit_strings, padded
from symdbm.files.targets.tables import HEAD, Options, Table

_DIGITS = set(range(-1, 10))
_DOUBTFUL = re.compile(r"(?i)(weights?|(rel\S* ?)?frequenc(y|ies))(\s*[(\[].*)?|[npw]").fullmatch
_REMARKS = re.compile(r"(?i)notes?|remarks?|comments?|description").fullmatch


class Roles:
    """The `index` columns name the rows, and the others are `free`. The `named` may be called weights."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options, self.stated = table, options, list(map(table.find, options.columns))
        self.weight = None if options.weight in ("", "none") else table.find(options.weight)
        if len(stated := {*self.stated, self.weight}) <= len(self.stated):
            raise InputError("--columns and --weight name a column twice")
        self.index = [j for j in table.present if j not in stated and table.names_rows(j)]
        spare = ("energy", "chain_break_fraction") if "num_occurrences" in table.names else ()  # dimod's
        free = [j for j in table.present if j not in self.index and table.names[j] not in spare]
        self.free = *others, last = free or table.present
        tops = {j: list(table.values[j])[: 10 * HEAD] for j in table.present if table.kinds[j] == "number"}
        self.numbers = {j: set(map(amount, top)) for j, top in tops.items() if not any(map(padded, top))}
        whole = [j for j in self.index if all(x == abs(int(x)) for x in self.numbers.get(j, [-1]))]
        self.labels = [j for j in self.index if j not in whole or bit_strings(table.values[j])]
        self.named = [j for j in self.numbers if WEIGHT(table.names[j]) or _DOUBTFUL(table.names[j])]
        # Unnamed weights come last. pandas calls them 0; else they stand alone, as R's x, or beside states.
        keyed = len(others) < 2 and all(bit_strings(table.values[j]) for j in others)
        if last in self.numbers and (table.names[last] == "0" or (keyed and table.names[last] in ("", "x"))):
            self.named.append(last)

    def weights(self) -> int | None:
        table, rest = self.table, sorted({*self.free} - {*self.stated})
        if self.options.weight:
            return self.weight
        found = [j for j in rest if WEIGHT(table.names[j]) and table.kinds[j] != "word"]
        if len(found) == 1:
            return found[0]
        found = found or list(filter(self._amounts, rest))
        best = [j for j in found if j in self.named or not self.numbers.get(j, set()) <= _DIGITS]
        if len(best) == 1 and self._likely(best[0]):
            return best[0]
        if self.stated and not table.lists_once({*self.free} - {*found}):
            found = [j for j in found if j in self.named]
        if not found:
            return None
        advice = f"--weight {table.option(found[-1:])}, --weight none for samples, or --two-way"
        raise InputError(f"{' and '.join(map(table.title, found[-4:]))} may hold weights; give {advice}")

    def variables(self, weight: int | None) -> list[int]:
        """No variables means a vector."""
        table, chosen = self.table, [j for j in self.free if j != weight]
        odd = [j for j in chosen if len(chosen) > 1 and self._describes(j, 2 if weight is None else 8)]
        if weight is not None:
            amounts = [j for j in chosen if self._amounts(j) and table.lists_once({*chosen} - {j})]
            stems = [re.sub(r"\d+$", "1", name) for name in table.names]  # `run2` is like `run1`
            chosen = [j for j in chosen if j not in amounts or not stems[j] == stems[weight] != ""]
            odd = [j for j in odd + amounts if j in chosen and len(chosen) > 1] + self.labels
            if not chosen:  # the row names are the states, but R numbers a vector's entries from 1
                numbers = tuple(str(k + 1) for k in range(table.length))
                return [j for j in self.index[-1:] if self.options.units or table.columns[j] != numbers]
        if odd:
            fewer, more = [j for j in chosen if j not in odd] or chosen[1:], sorted({*chosen, *odd})
            advice = f"give --columns {table.option(fewer)} or --columns {table.option(more)}"
            raise InputError(f"{table.title(odd[0])} may be a variable, or only describe its row; {advice}")
        return chosen

    def _once(self, j: int) -> bool:
        """Whether the other columns list no state twice or, if there are none, whether j may be a vector."""
        keys = self.stated or {*self.free} - {j, self.weight, *self.named[-1:]} or self.labels
        return self.table.lists_once(keys) if keys else bool(self.options.base(self.table.length))

    def _amounts(self, j: int) -> bool:
        """Whether the column's numbers may be amounts, rather than the codes of a variable."""
        own, last = self.numbers.get(j, set()), j == self.free[-1]
        if own <= {-1, 0, 1} or (bit_strings(self.table.values[j]) and not (last and j != self.free[0])):
            return last and j in self.named and -1 not in own and self._once(j)
        if j in self.named or not own <= _DIGITS or len(own) == self.table.length:
            return True
        shared = any(own <= self.numbers.get(k, set()) <= _DIGITS for k in self.free if k != j)
        shared = shared and self.table.length > 10 and self.table.names[j] != "size"  # pandas's for counts
        return not shared and (max(own) > len(own) or self._once(j))

    def _likely(self, j: int) -> bool:
        """Whether these amounts are the weights. In a two-way table, the first column lists the rows."""
        table, keys = self.table, [k for k in self.free if k != j] or self.labels
        crossed = keys[1:] and all(k in self.numbers for k in keys[1:]) and table.lists_once(keys[:1])
        vector = not _DOUBTFUL(table.names[j]) and any(x.denominator > 1 for x in self.numbers[j])
        named = j in self.named and j == self.free[-1] and not crossed and (keys or vector)
        return bool(self.numbers[j] - {0, 1} and self._once(j) and (named or 0.98 <= table.total(j) <= 1.02))

    def _describes(self, j: int, few: int) -> bool:
        """Whether the column's name, or its differing in more than a few rows, suggests no variable."""
        table, name = self.table, self.table.names[j]
        if len(table.values[j]) == table.length > few and not bit_strings(table.values[j]):
            return True
        return bool(INDEX(name) or _REMARKS(name) or (not name and any(table.names[k] for k in self.free)))
