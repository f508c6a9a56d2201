"""Reads the folder that `tictac match --out` writes."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ._native import Game, read_run


class Ply(NamedTuple):
    """A move of a stored game, with the position that it was made in, and the `result` that the game ended with.

    `score` is the mover's, as in `{"cp": 25}` or `{"mate": -2}`. It is None for a move of the book, or if the engine
    gave none.
    """

    position: Game
    move: str
    score: dict[str, int] | None
    result: str


@dataclass(frozen=True)
class GameRecord:
    """A finished game, with the keys of its line in games.jsonl. docs/tournament-reference.md describes them."""

    id: int
    pair: int
    game: str
    move_limit: int
    x: str
    o: str
    fen: str
    moves: list[str]
    result: str
    reason: str
    times: list[float | None]
    depths: list[int | None]
    scores: list[dict[str, int] | None]
    seed: int | None = None
    date: str | None = None
    forfeit: dict[str, Any] | None = None

    def replay(self) -> Game:
        """The game after its last move; `undo` walks back through it. After a forfeit, its own result is "none"."""
        game = Game(self.game, self.fen, move_limit=self.move_limit)
        game.play(*self.moves)
        return game

    def plies(self) -> Iterator[Ply]:
        """Each move in turn, as training data. In Trek, its position has the tile that was laid in hand."""
        game = Game(self.game, self.fen, move_limit=self.move_limit)
        scores = iter(self.scores)
        for word in self.moves:
            if not word.startswith("+"):
                yield Ply(game.copy(), word, next(scores, None), self.result)
            game.play(word)


def read_games(folder: str | os.PathLike[str]) -> list[GameRecord]:
    """The games of a run that count, in the order that they finished.

    It leaves out second copies and the games of dropped engines. With a warning, it also leaves out games from another
    run and a last line that was cut short. Any other damage is a ValueError that names the line.
    """
    lines, doubts = read_run(folder)
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return [GameRecord(**json.loads(line)) for line in lines]
