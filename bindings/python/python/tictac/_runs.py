"""Reads the folder that `tictac match --out` writes."""

from __future__ import annotations

import codecs
import json
import os
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from ._native import Game

_FORMATS = (1, 2)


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


_KEYS = {field.name for field in fields(GameRecord)}


def read_games(folder: str | os.PathLike[str]) -> list[GameRecord]:
    """The games of a run that count, in the order that they finished.

    It leaves out second copies and the games of dropped engines. With a warning, it also leaves out games from another
    run and a last line that was cut short. Any other damage is a ValueError that names the line.
    """
    settings, journal = _read_settings(Path(folder, "match.json")), Path(folder, "games.jsonl")
    run, dropped = (settings["game"], settings["move_limit"]), settings.get("dropped", [])
    games: dict[int, GameRecord] = {}
    foreign = 0
    for game in _read_journal(journal) if journal.exists() else ():
        if (game.game, game.move_limit) != run or game.seed not in (None, settings["seed"]):
            foreign += 1
        elif game.x not in dropped and game.o not in dropped:
            games.setdefault(game.id, game)
    if foreign:
        warnings.warn(f"{journal}: {foreign} left out, from a run with another seed or other rules", stacklevel=2)
    return list(games.values())


def _read_settings(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise FileNotFoundError(f"{path.parent} is not a run's folder: it has no match.json")
    try:
        # Given bytes, json finds out whether they are UTF-8 or UTF-16, and skips a byte-order mark.
        settings: dict[str, Any] = json.loads(path.read_bytes())
        if settings["format"] not in _FORMATS:
            raise ValueError(f"its format is version {settings['format']}; use a newer tictac")
        if missing := {"game", "move_limit", "seed"} - settings.keys():
            raise KeyError(*missing)
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} does not hold a run's settings: {error}") from None
    return settings


def _read_journal(path: Path) -> Iterator[GameRecord]:
    content = path.read_bytes()
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, b"{\0", b"\0{")):
        raise ValueError(f"{path} has been saved as UTF-16; save it as UTF-8")
    lines = content.splitlines()
    for number, line in enumerate(lines, 1):
        text = line.removeprefix(codecs.BOM_UTF8).strip()
        if not text or text.startswith(b"#"):
            continue
        try:
            record = {key: value for key, value in json.loads(text.decode()).items() if key in _KEYS}
            game = GameRecord(**record)
            # This checks the rule set, the position and the move limit, and spells the rule set's name.
            yield replace(game, game=Game(game.game, game.fen, 0, game.move_limit).name)
        except (ValueError, TypeError, AttributeError) as error:
            if number < len(lines) or not _is_torn(text, error):
                raise ValueError(f"{path}:{number}: this is not a game ({error})") from None
            warnings.warn(f"{path}:{number}: the last line is torn, and is left out", stacklevel=3)


def _is_torn(text: bytes, error: Exception) -> bool:
    """Whether a line is what a cut write leaves: the beginning of one game, and after a power cut perhaps zeros."""
    if isinstance(error, UnicodeDecodeError):
        return not text[error.end :].strip(b"\0")
    if not isinstance(error, json.JSONDecodeError) or error.msg == "Extra data" or text.count(b'{"id"') > 1:
        return False
    return error.pos == len(error.doc) or error.msg.startswith("Unterminated") or not text.endswith(b"}")
