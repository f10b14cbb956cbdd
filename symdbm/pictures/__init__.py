"""Pictures of supports, schedules, networks and sizes. Each is a matplotlib Figure; see docs/pictures.md."""

from symdbm.pictures.canvas import save
from symdbm.pictures.comparison import compare
from symdbm.pictures.curves import sizes, steepness, tradeoff
from symdbm.pictures.supports import cover, schedule

__all__ = ["compare", "cover", "save", "schedule", "sizes", "steepness", "tradeoff"]
