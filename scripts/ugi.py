"""A client for UGI engines such as tictac. It needs only the standard library.

with ugi.Engine("tictac") as engine:
    engine.set_option("Game", "trek")
    while engine.result() == "none":
        engine.play(engine.best_move(movetime=100) or "")
"""

from __future__ import annotations

import contextlib
import json
import os
import queue
import subprocess
import threading
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any, cast

_ERROR = "info string error "


class EngineError(Exception):
    """Anything that goes wrong with an engine."""


class ProtocolError(EngineError):
    """The engine refused a command, and can go on. `code` is such as `illegal-move`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code
        self.message = message


class EngineTimeout(EngineError, TimeoutError):
    """The engine did not answer in time. It has been ended, since a late answer would mislead."""


class EngineTerminated(EngineError):
    """The engine is not running."""


@dataclass(frozen=True)
class Line:
    """What a search says of one move, for the side to move. `pv` begins with that move."""

    pv: list[str]
    rank: int
    depth: int | None
    cp: int | None
    mate: int | None
    wdl: tuple[int, ...] | None
    proven: bool
    repetition: bool = False
    """Whether repetition wins or loses it. Then `wdl` says which, `mate` is None, and `cp` is no estimate."""

    @classmethod
    def parse(cls, info: str) -> Line | None:
        head, _, pv = info.partition(" pv ")
        words = head.split()
        if words[:1] != ["info"] or "string" in words or not pv.split():
            return None

        def numbers(key: str, count: int) -> tuple[int, ...] | None:
            with contextlib.suppress(ValueError):
                return tuple(map(int, words[words.index(key) + 1 :][:count])) or None
            return None

        rank, depth, cp, mate = ((numbers(key, 1) or [None])[0] for key in ("multipv", "depth", "cp", "mate"))
        return cls(pv.split(), rank or 1, depth, cp, mate, numbers("wdl", 3), "proven" in words, "repetition" in words)


class Engine:
    """A running engine. `timeout` is how many seconds an answer may take, beyond a search's own time."""

    def __init__(self, command: str | os.PathLike[str] | Sequence[str] = "tictac", timeout: float = 10) -> None:
        self.timeout = timeout
        self.name = ""
        self.options: dict[str, str] = {}
        """What the engine declares of each option, such as `spin default 20 min 0 max 20`."""
        argv = [os.fspath(command)] if isinstance(command, (str, os.PathLike)) else list(command)
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, encoding="utf-8", errors="replace")
        # Each pipe has a thread, so that neither a read nor a write can outlast a time-out.
        self._unsent: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._unread: queue.Queue[str | None] = queue.Queue(maxsize=10_000)
        self._closed = False
        threading.Thread(target=self._write, daemon=True).start()
        threading.Thread(target=self._read, daemon=True).start()
        self._send("ugi")
        for line in self._lines("ugiok", self.timeout):
            if line.startswith("id name "):
                self.name = line.removeprefix("id name ")
            elif line.startswith("option name "):
                name, _, kind = line.removeprefix("option name ").partition(" type ")
                self.options[name] = kind

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self, patience: float = 2) -> None:
        """Asks the engine to quit, and kills it if it has not after `patience` seconds."""
        self._closed = True
        self._unsent.put("quit")
        self._unsent.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self._process.kill()
        self._process.wait()

    def set_option(self, name: str, value: object) -> None:
        self.command(f"setoption name {name} value {value}")

    def new_game(self) -> None:
        self.command("uginewgame")

    def set_position(self, fen: str | None = None, moves: Iterable[str] = ()) -> None:
        """Sets the game from a FEN, or else from the start. If this is refused, there is no game."""
        listed = moves if isinstance(moves, str) else " ".join(moves)
        self.command(f"position {f'fen {fen}' if fen else 'startpos'}{listed and f' moves {listed}'}")

    def play(self, *moves: str) -> None:
        """Plays moves and draws: all of them, or none."""
        self.command(f"play {' '.join(moves)}")

    def undo(self, plies: int = 1) -> None:
        self.command(f"undo {plies}")

    def query(self, question: str) -> str:
        for line in self.command(f"query {question}"):
            if line.startswith("response "):
                return line.removeprefix("response ")
        raise EngineError(f"the engine does not answer query {question}")

    def legal_moves(self) -> list[str]:
        return [move for move in self.query("moves").split() if move != "none"]

    def result(self) -> str:
        """`p1win`, `p2win`, `draw` or `none`."""
        return self.query("result")

    def state(self) -> dict[str, Any]:
        """All that a frontend needs; protocol.md lists the keys."""
        return cast("dict[str, Any]", json.loads(self.query("state")))

    def diagram(self) -> str:
        return "\n".join(self.command("d"))

    def best_move(self, *, among: Iterable[str] = (), **limits: int) -> str | None:
        """Searches, and returns a move without playing it; None in a finished game.

        The limits are the words of `go`, such as `movetime=100` or `depth=6`.
        """
        *_, last = self._search(among, limits)
        move = [*last.split(), "none"][1]
        return None if move == "none" else move

    def analyse(self, lines: int = 1, *, among: Iterable[str] = (), **limits: int) -> list[Line]:
        """Searches, and returns the final word on the best `lines` moves."""
        ranked = {line.rank: line for line in self.analysis(lines, among=among, **limits)}
        return [ranked[rank] for rank in sorted(ranked)]

    def analysis(self, lines: int = 1, *, among: Iterable[str] = (), **limits: int) -> Generator[Line, None, None]:
        """Yields lines as the search finds them. Closing the generator stops the search."""
        if lines != 1:
            self.set_option("MultiPV", lines)
        try:
            with contextlib.closing(self._search(among, limits)) as search:
                yield from filter(None, map(Line.parse, search))
        finally:
            if lines != 1 and not self._closed:
                self.set_option("MultiPV", 1)

    def command(self, line: str) -> list[str]:
        """Sends any command but `go`, and returns what it brings."""
        self._send(line)
        self._send("isready")
        lines = list(self._lines("readyok", self.timeout))[:-1]
        self._raise_refusal(lines)
        return lines

    def _search(self, among: Iterable[str], limits: dict[str, int]) -> Generator[str, None, None]:
        words = [f"{name} {value}" for name, value in limits.items()]
        moves = " ".join(among)
        self._send(" ".join(["go", *words, moves and f"searchmoves {moves}"]))
        own_time = max(limits.get(name, 0) for name in ("movetime", "p1time", "p2time")) / 1000 if limits else 1
        errors, finished = [], False
        try:
            for line in self._lines("bestmove", self.timeout + own_time):
                finished = line.startswith("bestmove")
                # After a damaged table, the search goes on without it.
                if line.startswith(_ERROR) and "bad-table" not in line:
                    errors.append(line)
                yield line
        finally:
            if not finished and not self._closed:
                self._send("stop")
                list(self._lines("bestmove", self.timeout))
        self._raise_refusal(errors)

    @staticmethod
    def _raise_refusal(lines: list[str]) -> None:
        for line in lines:
            if line.startswith(_ERROR):
                code, _, message = line.removeprefix(_ERROR).partition(": ")
                raise ProtocolError(code, message)

    def _send(self, line: str) -> None:
        if self._closed:
            raise EngineTerminated("the engine has been closed")
        if "\n" in line or "\r" in line:
            raise ValueError(f"a command must be one line: {line!r}")
        self._unsent.put(line)

    def _lines(self, last_word: str, seconds: float) -> Iterator[str]:
        """Yields lines up to and including one that begins with `last_word`."""
        while True:
            start = time.monotonic()
            try:
                if seconds <= 0:
                    raise queue.Empty
                line = self._unread.get(timeout=seconds)
            except queue.Empty:
                self.close(patience=0)
                raise EngineTimeout(f"the engine did not say {last_word} in time") from None
            # Only waiting counts, not the time that the caller spends on a line.
            seconds -= time.monotonic() - start
            if line is None:
                self.close()
                raise EngineTerminated(f"the engine exited with status {self._process.returncode}")
            yield line
            if line.split()[:1] == [last_word]:
                return

    def _write(self) -> None:
        with contextlib.suppress(OSError), cast("IO[str]", self._process.stdin) as pipe:
            for line in iter(self._unsent.get, None):
                print(line, file=pipe, flush=True)

    def _read(self) -> None:
        with cast("IO[str]", self._process.stdout) as pipe:
            for line in iter(lambda: pipe.readline(1 << 22), ""):
                self._deliver(line.rstrip())
        self._deliver(None)

    def _deliver(self, line: str | None) -> None:
        while not self._closed:
            with contextlib.suppress(queue.Full):
                return self._unread.put(line, timeout=0.1)
