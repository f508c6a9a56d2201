"""Makes a UGI engine of a function."""

import contextlib
import os
import sys
from collections.abc import Callable
from pathlib import Path

from ._native import Game, Server


def serve(choose: Callable[[Game, float], str | None], name: str | None = None) -> None:
    """Speaks UGI on standard input and output until the host quits, and plays what `choose(game, seconds)` returns.

    `game` is a shuffled copy of an unfinished game, which `choose` may change. `seconds` is how long it should think.
    `name` is what hosts call the bot; by default it is the script's name.

    From here on, whatever the process prints goes to standard error. An exception from `choose`, or a ValueError for an
    illegal move, closes the connection and passes on to the caller.
    """
    server = Server(" ".join((name or Path(sys.argv[0]).stem).split()) or "bot")
    try:
        # Redirecting the descriptors also covers C code and child processes.
        os.dup2(2, 1)
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        sys.stdout.flush()
        with contextlib.redirect_stdout(sys.stderr):
            while turn := server.next_turn():
                move = choose(*turn)
                if not isinstance(move, str):
                    raise TypeError(f"choose() must return one of game.legal_moves(), not {move!r}")
                server.answer(move)
    finally:
        server.close()
