"""Makes a UGI engine of a function."""

from __future__ import annotations

import contextlib
import math
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from ._native import Game, Server

_Value = TypeVar("_Value", bool, int, float, str)


class Option(Generic[_Value]):
    """An option that a host can set, if it is given to `serve`. `value` is its present value.

    The default gives its kind: a whole number, which needs `min` and `max`; a fraction, which may have them; a switch;
    or text.
    """

    def __init__(self, name: str, default: _Value, min: float | None = None, max: float | None = None) -> None:
        self.name = name
        self.value: _Value = default
        self._declaration: Any = default
        if isinstance(default, float):
            self._declaration = (default, -math.inf if min is None else min, math.inf if max is None else max)
        elif type(default) is int and isinstance(min, int) and isinstance(max, int):
            self._declaration = (default, min, max)
        elif not isinstance(default, bool | str) or (min, max) != (None, None):
            raise ValueError(
                f"the option {name!r} must be a whole number with a whole min and max, a fraction such as 1.0, "
                "or a bool or a str with no range"
            )

    def _set(self, text: str) -> None:
        kind: Any = next(kind for kind in (bool, int, float, str) if isinstance(self.value, kind))
        self.value = kind(text == "true" if kind is bool else text)


class Limits(NamedTuple):
    """What the host has allowed for this move. Each is None if the host has not limited it."""

    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None


_server: Server | None = None
_limits = Limits()


def limits() -> Limits:
    """The limits of the move that `serve` is asking for. Outside `serve` there are none."""
    return _limits


def stopped() -> bool:
    """Whether the host wants the move now."""
    return _server is not None and _server.must_stop


def report(
    score: float | None = None,
    *,
    mate: int | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    pv: Iterable[str] = (),
) -> None:
    """Tells the host what the bot has found so far. Outside `serve` it does nothing.

    `score` is for the side to move, in whole numbers: 0 is even, and 100 is a clear lead. `mate` is a forced win in so
    many moves, or a loss if it is negative. `pv` is the expected line of play, which begins with the best move.
    """
    line = pv.split() if isinstance(pv, str) else list(pv)
    if not all(isinstance(move, str) and re.fullmatch(r"[\w@+,:-]+", move, re.ASCII) for move in line):
        raise ValueError(f"pv must be a list of moves, not {line!r}")
    if score is not None and not abs(score) < 2**31:
        raise ValueError(f"score must be a finite number, not {score}; give a forced win as mate")
    if _server:
        _server.report((None if score is None else round(score), mate), (depth, nodes), line)


def serve(
    choose: Callable[[Game, float], str | None], name: str | None = None, *, options: Iterable[Option[Any]] = ()
) -> None:
    """Speaks UGI on standard input and output until the host quits, and plays what `choose(game, seconds)` returns.

    `game` is a shuffled copy of an unfinished game, which `choose` may change. `seconds` is how long it should think.
    `name` is what hosts call the bot; by default it is the script's name. `choose` may read the values of the
    `options`, and call `limits`, `stopped` and `report`.

    From here on, whatever the process prints goes to standard error. An exception from `choose`, or a ValueError for an
    illegal move, closes the connection and passes on to the caller.
    """
    global _server, _limits
    options = list(options)
    declarations = [(option.name, option._declaration) for option in options]
    _server = server = Server(" ".join((name or Path(sys.argv[0]).stem).split()) or "bot", declarations)
    try:
        # Redirecting the descriptors also covers C code and child processes.
        os.dup2(2, 1)
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        sys.stdout.flush()
        with contextlib.redirect_stdout(sys.stderr):
            while turn := server.next_turn():
                game, seconds, allowed, values = turn
                _limits = Limits(*allowed)
                for option, value in zip(options, values, strict=True):
                    option._set(value)
                move = choose(game, seconds)
                if not isinstance(move, str):
                    raise TypeError(f"choose() must return one of game.legal_moves(), not {move!r}")
                server.answer(move)
    finally:
        _server, _limits = None, Limits()
        server.close()
