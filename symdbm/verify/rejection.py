"""Where a direction fails one of the kernel's rules."""

from dataclasses import dataclass


@dataclass
class Rejected(Exception):
    """A condition that fails. Layers count from the visible one, and layers and units from 0."""

    layer: int
    unit: int | None
    state: str
    reason: str

    def __str__(self) -> str:
        unit = "no unit" if self.unit is None else f"unit {self.unit}"
        return f"layer {self.layer}, {unit}, state {self.state}: {self.reason}"
