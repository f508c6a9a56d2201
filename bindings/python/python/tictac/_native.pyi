import os
from typing import Any, Literal, SupportsIndex, final

__all__ = ["RULE_SETS", "Game", "Server", "__version__", "read_run"]

RULE_SETS: tuple[str, ...]
__version__: str

_Result = Literal["p1win", "p2win", "draw", "none"]

@final
class Game:
    """A game under one of `RULE_SETS`. With no seed, here or in the FEN, the deal is new."""

    def __new__(cls, name: str, fen: str | None = None, seed: int | None = None, move_limit: int = 200) -> Game: ...
    @staticmethod
    def from_pgn(text: str, name: str | None = None, number: int = 1) -> Game:
        """The game in some PGN. `number` chooses among several, and `name` is the rule set if the PGN names none."""
    def pgn(self, **tags: object) -> str:
        """The game so far as PGN, with every draw and never the seed. Keywords are tags, as in `White="Ada"`."""
    @property
    def name(self) -> str:
        """The name of the rule set."""
    @property
    def fen(self) -> str:
        """The position as a FEN, never with a seed."""
    @property
    def turn(self) -> Literal["x", "o"]:
        """The side to move: "x" or "o"."""
    @property
    def board(self) -> dict[str, Any]:
        """What stands on each square that is not empty, by the square's name: "x" or "o", or in Trek a `Tile`."""
    @property
    def points(self) -> dict[str, int] | None:
        """In Trek, what each side's fires are worth now, as in `{"x": 6, "o": 0}`."""
    @property
    def hand(self) -> str | None:
        """In Trek, the terrain of the tile that is to be laid, until the game is over."""
    @property
    def bag(self) -> dict[str, int] | None:
        """In Trek, how many tiles of each terrain are still to be drawn."""
    @property
    def grid(self) -> str | None:
        """In Tic Tac Two, the square at the centre of the grid."""
    @property
    def reserves(self) -> dict[str, int] | None:
        """In Tic Tac Two, how many pieces each side has yet to add, as in `{"x": 3, "o": 4}`."""
    @property
    def result(self) -> _Result:
        """It is "p1win" if X has won, "p2win" if O has, "draw", or "none" while the game goes on."""
    @property
    def reason(self) -> str | None:
        """The rule that ended the game, such as "line" or "points", or None."""
    @property
    def seed(self) -> int | None:
        """The seed that deals the tiles, or None if the game is shuffled."""
    @property
    def history(self) -> list[str]:
        """The moves and draws that have been played."""
    @property
    def action_count(self) -> int:
        """How many actions the rule set has. An action is a move's number, from 0."""
    def legal_moves(self) -> list[str]:
        """The legal moves, sorted. A finished game has none."""
    def play(self, *moves: str) -> None:
        """Plays moves such as "c3" or "0,1": all of them, or none."""
    def undo(self, plies: int = 1) -> None:
        """Takes back moves, each with the draw that followed it."""
    def copy(self, *, shuffle: bool = False, seed: int | None = None) -> Game:
        """An independent game. With `shuffle` it draws its tiles by chance, which a `seed` makes repeatable."""
    def state(self) -> dict[str, Any]:
        """All that a frontend needs, as `query state` gives it. protocol.md lists the keys."""
    def key(self) -> int:
        """A 64-bit hash of the rule set and the position, with the tile in hand, for a transposition table."""
    def draws(self) -> list[tuple[str, float]]:
        """Each tile that the side to move might have drawn, with its chance, as in `[("+d", 0.25), ...]`."""
    def playout(self, seed: int | None = None) -> _Result:
        """The result of playing on at random. The game does not change, and its own deal is not used."""
    def best_move(
        self,
        seconds: float | None = None,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        skill: int = 20,
        seed: int | None = None,
    ) -> str | None:
        """The move that tictac's own search chooses, or None in a finished game. It is not played."""
    def move_to_action(self, move: str) -> int:
        """The action for a legal move."""
    def action_to_move(self, action: SupportsIndex) -> str:
        """The move for an action. It need not be legal."""
    @property
    def _shape(self) -> tuple[int, int, int]: ...
    def _observe(self, as_x: bool) -> tuple[bytearray, bytearray]: ...
    def _play_action(self, action: SupportsIndex) -> None: ...
    def _repr_svg_(self) -> str: ...
    def __copy__(self) -> Game: ...
    def __deepcopy__(self, _memo: object) -> Game: ...

@final
class Server:
    def __new__(cls, name: str, options: list[tuple[str, Any]]) -> Server: ...
    def next_turn(self) -> tuple[Game, float, tuple[int | None, int | None, float | None], list[str]] | None: ...
    @property
    def must_stop(self) -> bool: ...
    def report(
        self, score: tuple[int | None, int | None], counts: tuple[int | None, int | None], pv: list[str]
    ) -> None: ...
    def answer(self, move: str) -> None: ...
    def close(self) -> None: ...

def read_run(folder: str | os.PathLike[str]) -> tuple[list[str], list[str]]: ...
