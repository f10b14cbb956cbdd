"""A tree of cases on the likeliest hidden state of each visible one. docs/trust.md has the proof.

A *joint* state is a word for each layer, from the visible one up, with spaces between: `011 10`.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise, product
from typing import ClassVar

from flint import arb

from symdbm.cube.states import SYMBOLS
from symdbm.errors import InputError, LimitError, clipped
from symdbm.model.architecture import Architecture
from symdbm.verify.closeness import Closeness, Flaw, log_above

MAX_HIDDEN = 12
"""The most layers that a tree speaks of; together they have at most 2^MAX_HIDDEN states."""
MAX_FIXED = 256
"""The depth of a tree."""

Case = Mapping[str, str]
"""For some visible states, the joint state that is likeliest."""
Leaf = Mapping[str, int]
"""A multiplier for each of some joint states."""


def undirected_depth(network: Architecture) -> int:
    """The most hidden layers that a tree may speak of. A DBN's conditionals hide all but the first."""
    return 1 if network.directed_layers else network.depth


class Joint:
    """An exponential family that holds the law of the visible layer and the first `layers` hidden ones."""

    def __init__(self, network: Architecture, layers: int, close: Closeness) -> None:
        if not 1 <= layers <= undirected_depth(network):
            raise Flaw(f"the cases of this network cannot speak of {clipped(layers)} hidden layers")
        self.sizes, self.q, self.close = network.sizes[: layers + 1], network.levels, close
        units = sum(self.sizes[1:])
        if max(layers, units) > MAX_HIDDEN or self.q**units > 2**MAX_HIDDEN:
            raise LimitError(
                f"a tree of cases is limited to {2**MAX_HIDDEN:,} hidden states, in {MAX_HIDDEN} layers"
            )
        self.hidden_states = self.q**units
        self.log_hidden = log_above(arb(self.hidden_states))
        self.is_cut = layers < network.depth

    def statistics(self, joint: str) -> Iterator[Hashable]:
        """The statistics that are 1 at this state, and not 0. With no inputs, the first is the constant."""
        words = joint.split(" ")
        if tuple(map(len, words)) != self.sizes or "".join(words).strip(SYMBOLS[: self.q]):
            raise Flaw(f"{clipped(joint)} is not a state of these layers")
        rows = [[(l, i, c) for i, c in enumerate(word) if c != "0"] for l, word in enumerate(words)]
        yield self.close.input(words[0])
        if self.is_cut:  # the layers above may weigh the last one in any way
            yield "last", words[-1]
        for layer in rows:
            yield from layer
        for below, above in pairwise(rows):
            yield from product(below, above)

    def options(self, case: Case, state: str) -> list[str]:
        """The joint states above `state`, one from each orbit of the symmetries that keep the case."""
        joints, fixed = [state], [joint.split(" ") for joint in case.values()]
        for l, size in enumerate(self.sizes[1:], 1):
            words, histories = [""], [[layers[l][i] for layers in fixed] for i in range(size)]
            for i, history in enumerate(histories):
                # Values that a unit has not taken are alike, and so are a layer's units with one history.
                values = SYMBOLS[: min(len(set(history)) + 1, self.q)]
                twins = [j for j in range(i) if histories[j] == history]
                words = [word + c for word in words for c in values if all(word[j] <= c for j in twins)]
            joints = [f"{joint} {word}" for joint in joints for word in words]
        return joints

    def contradict(self, case: Case, leaf: Leaf) -> None:
        """Raise a Flaw unless the multipliers show that no network that is close enough is in this case."""
        sums, powers = Counter[Hashable](), Counter[str]()
        for joint, multiplier in leaf.items():
            state = joint.partition(" ")[0]
            if multiplier > 0 and case.get(state) != joint:
                raise Flaw(f"{clipped(joint)} has a positive multiplier, but this case does not fix it")
            powers[state] += multiplier
            for statistic in self.statistics(joint):
                sums[statistic] += multiplier
        if any(sums.values()):
            raise Flaw("its statistics do not cancel")
        margin = 0
        for state, power in powers.items():
            if power < 0:
                margin += power * self.close.log_range(state)[1]
            elif power > 0:
                if (low := self.close.log_range(state)[0]) is None:
                    raise Flaw(f"at this epsilon, state {state} has no lower bound")
                margin += power * (low - self.log_hidden)
        if margin <= 0:
            raise Flaw("at this epsilon, its bounds do not contradict each other")


@dataclass(frozen=True, repr=False)
class Cases:
    """The tree in depth-first order. A node is the visible state that it splits on, or a leaf."""

    layers: int
    nodes: tuple[str | Leaf, ...]

    rests_on: ClassVar[str] = "a tree of cases, on integers, with logarithms bounded by Arb"

    def __post_init__(self) -> None:
        for node in self.nodes:
            is_leaf = isinstance(node, dict) and all(
                type(k) is str and type(x) is int for k, x in node.items()
            )
            if not (is_leaf or isinstance(node, str)):
                raise InputError(
                    f"the case {clipped(node)} is neither a state nor an object of whole numbers"
                )

    @property
    def leaves(self) -> int:
        return sum(not isinstance(node, str) for node in self.nodes)

    def __str__(self) -> str:
        return f"{self.leaves:,} case{'' if self.leaves == 1 else 's'}, none left open"

    def replay(self, network: Architecture, close: Closeness) -> None:
        network.match(close.cube)
        family = Joint(network, self.layers, close)
        pending: list[Case] = [{}]
        for number, node in enumerate(self.nodes, 1):
            try:
                if not pending:
                    raise Flaw("the tree has already ended")
                case = pending.pop()
                if not isinstance(node, str):
                    family.contradict(case, node)
                    continue
                close.require(node)
                if node in case:
                    raise Flaw(f"state {node} is already fixed")
                if len(case) == MAX_FIXED:
                    raise LimitError(f"a case is limited to {MAX_FIXED} fixed states")
                pending += [{**case, node: joint} for joint in reversed(family.options(case, node))]
            except Flaw as flaw:
                raise Flaw(f"entry {number:,} of the cases: {flaw}") from None
            if len(pending) > len(self.nodes) - number:
                break
        if pending:
            raise Flaw("some cases are left open")
