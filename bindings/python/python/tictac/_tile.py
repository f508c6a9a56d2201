"""What stands on a square in Trek."""

from typing import Literal, NamedTuple


class Tile(NamedTuple):
    """A tile on Trek's table. `x` and `y` are the two numbers of its square's name."""

    side: Literal["x", "o"]
    terrain: str
    fire: bool
    x: int
    y: int
