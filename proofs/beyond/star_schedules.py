"""The depths of the `stars` schedules."""

from collections.abc import Iterator

from symdbm import Cube
from symdbm.constructions.schedules import universal_schedule
from symdbm.proofs._parts import universal
from symdbm.steps import Step, cases, earlier, statement


@statement("The depths with stars", place=33)
def proof(large: bool = False, saved: int = 0) -> Iterator[Step]:
    """With hollow stars as well as pairs, a DBN or DBM of width n is universal at the depths listed."""
    depths = {n: universal_schedule(Cube(n), "stars").depth - saved for n in range(4, 17 if large else 13)}
    yield earlier("star-unit", "the star move")
    yield cases(
        f"From n = 4 on, the depths {', '.join(map(str, depths.values()))} reach the cube",
        lambda n: universal("dbm", n, "stars", depths[n]),
        n=depths,
    )


if __name__ == "__main__":
    proof.main()
