"""Makes a UGI engine of a function."""

from __future__ import annotations

import contextlib
import math
import os
import re
import sys
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from ._native import Game, Server

_Value = TypeVar("_Value", bool, int, float, str)
_KINDS = ((bool, bool), (int, Integral), (float, Real), (str, str))


class Option(Generic[_Value]):
    """An option that a host can set, if it is given to `serve`. `value` is its present value.

    The default gives its kind: a whole number, which needs `min` and `max`; a fraction, which may have them; a switch;
    or text.
    """

    def __init__(self, name: str, default: _Value, min: float | None = None, max: float | None = None) -> None:
        self.name = name
        self.value: _Value = default
        self._kind: Any = next((kind for kind, family in _KINDS if isinstance(default, family)), None)
        self._declaration: Any = default
        low, high = -math.inf if min is None else min, math.inf if max is None else max
        if self._kind in (int, float):
            if not all(isinstance(end, Integral if self._kind is int else Real) for end in (low, high)):
                needs = "a whole min and max, or a default such as 1.0" if self._kind is int else "numbers as its range"
                raise ValueError(f"the option {name!r} needs {needs}")
            self._declaration = (self._kind(default), self._kind(low), self._kind(high))
            if not low <= self._declaration[0] <= high:
                raise ValueError(f"the option {name!r} needs a default from {low} to {high}, not {default}")
        elif not self._kind or (min, max) != (None, None):
            raise ValueError(f"the option {name!r} must be a number, or a bool or a str with no range")

    def _set(self, text: str) -> None:
        self.value = self._kind(text == "true" if self._kind is bool else text)

    def __bool__(self) -> bool:
        raise TypeError(f"this is the option {self.name!r} itself; read its .value")

    def __eq__(self, other: object) -> bool:
        return self is other if isinstance(other, Option) else bool(self)

    __hash__ = object.__hash__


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

    `score` is for the side to move, and is rounded: 0 is even, and 100 is a clear lead. `mate` is a forced win in so
    many moves, or a loss if it is negative. `pv` is the expected line of play, which begins with the best move.
    """
    line = pv.split() if isinstance(pv, str) else list(pv)
    if not all(isinstance(move, str) and re.fullmatch(r"[\w@+,:-]+", move, re.ASCII) for move in line):
        raise ValueError(f"pv must be a list of moves, not {line!r}")
    if score is not None and not (isinstance(score, Real) and abs(score) < 1e9):
        raise ValueError(f"score must be a number within ±1e9, not {score!r}; give a forced win as mate")
    for name, count in {"mate": mate, "depth": depth, "nodes": nodes}.items():
        if count is not None and not (isinstance(count, Integral) and (count >= 0 or name == "mate")):
            raise ValueError(f"{name} must be a whole number, and only mate may be negative; it is {count!r}")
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
    if not all(isinstance(option, Option) for option in options):
        raise TypeError("options must be a list of tictac.Option")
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
