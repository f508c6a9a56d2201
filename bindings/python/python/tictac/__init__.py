"""The board games Tic Tac Two and Tic Tac Trek: their rules, bots, and an environment for learning.

A whole bot, which any UGI host can run:

    import random
    import tictac

    tictac.serve(lambda game, seconds: random.choice(game.legal_moves()))
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from ._native import RULE_SETS, Game
from ._native import __version__ as __version__
from ._runs import GameRecord, Ply, read_games
from ._serve import Limits, Option, limits, report, serve, stopped
from ._tile import Tile

__all__ = [
    "RULE_SETS",
    "Game",
    "GameRecord",
    "Limits",
    "Option",
    "Ply",
    "Tile",
    "limits",
    "read_games",
    "report",
    "serve",
    "stopped",
]

if TYPE_CHECKING:
    from . import pettingzoo as pettingzoo
    from . import ugi as ugi
else:

    def __getattr__(name: str) -> ModuleType:
        # These are loaded when they are first used, so that a bot starts quickly and needs no NumPy.
        if name in ("pettingzoo", "ugi"):
            return importlib.import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
