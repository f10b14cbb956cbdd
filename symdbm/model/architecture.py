"""A network without its weights: its kind, and the units in each layer."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NoReturn

from symdbm.cube.states import Cube
from symdbm.errors import InputError, clipped


class Kind(StrEnum):
    """A name, whether it may have several hidden layers, and whether those below the top two point down."""

    RBM = "rbm", False, False
    DBN = "dbn", True, True
    DBM = "dbm", True, False

    deep: bool
    directed: bool

    def __new__(cls, name: str, deep: bool = False, directed: bool = False) -> "Kind":
        kind = str.__new__(cls, name)
        kind._value_, kind.deep, kind.directed = name, deep, directed
        return kind

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise InputError(f"the kind is {clipped(value)}, not one of {', '.join(cls)}")

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True, eq=False, repr=False)
class Architecture:
    """`sizes` counts the units of each layer from the visible one up, and each unit has `levels` values."""

    kind: Kind
    levels: int
    sizes: tuple[int, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", Kind(self.kind))
        if not all(type(size) is int and size >= 0 for size in self.sizes):
            raise InputError(f"the sizes {clipped(self.sizes)} are not whole numbers of units")
        if self.depth < 1 or self.cube().n < 1:
            raise InputError("a network has at least one visible unit, and a hidden layer")
        if self.depth > 1 and not self.kind.deep:
            raise InputError(f"the kind {self.kind} has one hidden layer, not {self.depth}")

    @property
    def depth(self) -> int:
        """The number of hidden layers."""
        return len(self.sizes) - 1

    @property
    def directed_layers(self) -> int:
        """So many layers, from the visible one up, are conditionals given the layer above."""
        return self.depth - 1 if self.kind.directed else 0

    @property
    def has_backward_signal(self) -> bool:
        """Whether lower layers change the distribution of the top two, as in a DBM."""
        return self.depth > 1 and not self.kind.directed

    def cube(self, layer: int = 0) -> Cube:
        return Cube(self.sizes[layer], self.levels)

    def require(self, layer: int) -> None:
        if layer not in range(self.depth + 1):
            raise InputError(f"the layers are 0 (visible) to {self.depth}, not {layer}")

    def match(self, target: Cube) -> None:
        if target != self.cube():
            raise InputError(
                f"the target has {target.n} units of {target.q} values, "
                f"but the network has {self.sizes[0]} visible units of {self.levels}"
            )

    @property
    def architecture(self) -> str:
        """The kind and sizes in words, such as `DBM 4-4-4`."""
        sizes = "-".join(map(str, self.sizes))
        if self.depth > 3 and len(set(self.sizes)) == 1:
            sizes = f"of width {self.sizes[0]} and depth {self.depth}"
        if self.levels > 2:
            sizes += f" with {self.levels}-valued units"
        return f"{self.kind.upper()} {sizes}"

    def __str__(self) -> str:
        return self.architecture
