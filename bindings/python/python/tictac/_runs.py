"""Reads the folder that `tictac match --out` writes."""

from __future__ import annotations

import json
import os
import warnings
from dataclasses import dataclass
from typing import Any

from ._native import Game, read_run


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


def read_games(folder: str | os.PathLike[str]) -> list[GameRecord]:
    """The games of a run that count, in the order that they finished.

    It leaves out second copies and the games of dropped engines. With a warning, it also leaves out games from another
    run and a last line that was cut short. Any other damage is a ValueError that names the line.
    """
    lines, doubts = read_run(folder)
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return [GameRecord(**json.loads(line)) for line in lines]
