"""A client for UGI engines such as tictac. It needs only the standard library.

with ugi.Engine("tictac") as engine:
    engine.set_option("Game", "trek")
    while engine.result() == "none":
        engine.play_best_move(engine.best_move(movetime=100))
"""

from __future__ import annotations

import atexit
import collections
import contextlib
import itertools
import json
import math
import os
import queue
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, Any, cast

_ERROR = re.compile(r"\s*info\s+string\s+error\s+(.*)")
# A search goes on after a damaged table, and after an error in a bot's own words, which has no code.
_SEARCH_ERROR = re.compile(r"\s*info\s+string\s+error\s+(?!bad-table)[a-z]+-[a-z-]+: ")
_INFO_KEYS = {"depth", "seldepth", "multipv", "score", "wdl", "nodes", "nps", "time", "hashfull", "tbhits"}
_INFO_KEYS |= {"proven", "table", "repetition"}
_TICK = 0.05
_MOST_UNREAD = 100_000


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
    bound: str | None = None
    """`lowerbound` or `upperbound`, if the engine gave only that. Then `cp`, `mate` and `wdl` are None."""
    table: bool = False
    """Whether it is a solved table's draw that is not proven, as repetition may still decide the game."""

    @classmethod
    def parse(cls, info: str) -> Line | None:
        """Reads an `info` line. One without a `pv` gives None."""
        words = _report(info)
        pv = list(itertools.takewhile(lambda word: word not in _INFO_KEYS, _after(words, "pv")))
        if not pv:
            return None
        rank, depth = _number(words, "multipv") or 1, _number(words, "depth")
        if bound := next((word for word in words if word in ("lowerbound", "upperbound")), None):
            return cls(pv, rank, depth, None, None, None, False, bound=bound)
        cp, mate, wdl = _number(words, "cp"), _number(words, "mate"), _numbers(words, "wdl", 3) or None
        return cls(pv, rank, depth, cp, mate, wdl, "proven" in words, "repetition" in words, table="table" in words)


def _report(line: str) -> list[str]:
    """The words of an `info` line, up to any free text."""
    words = line.split()
    return list(itertools.takewhile("string".__ne__, words[1:])) if words[:1] == ["info"] else []


def _after(words: list[str], key: str) -> list[str]:
    return words[words.index(key) + 1 :] if key in words else []


def _numbers(words: list[str], key: str, count: int) -> tuple[int, ...]:
    with contextlib.suppress(ValueError):
        return tuple(map(int, _after(words, key)[:count]))
    return ()


def _number(words: list[str], key: str) -> int | None:
    return next(iter(_numbers(words, key, 1)), None)


def _verb(line: str) -> str:
    return "".join(line.split(maxsplit=1)[:1]).lower()


@dataclass(eq=False)
class _Call:
    """A command, and the lines that answer it. They end with None, or with an error."""

    command: str
    last_word: str
    timeout: float
    own_time: float = 0
    then: _Call | None = None
    """What must follow it, before anybody else's call."""
    answer: queue.SimpleQueue[str | EngineError | None] = field(default_factory=queue.SimpleQueue)
    # The caller sets these.
    thread: int = field(default_factory=threading.get_ident)
    away_since: float | None = None
    abandoned: bool = False
    # The dispatcher sets these.
    seconds_left: float = 0
    progress: dict[str, int] = field(default_factory=dict)
    stopped: bool = False
    must_stop: bool = False
    """Whether somebody has called `stop`, and so expects no more than what it has found."""
    fence: _Call | None = None
    """The `isready` that goes before a search's first question. Any error up to its answer is the search's own."""

    def __post_init__(self) -> None:
        if "\n" in self.command or "\r" in self.command:
            raise ValueError(f"a command must be one line: {self.command!r}")

    def allow(self, seconds: float) -> None:
        self.seconds_left = max(self.seconds_left, seconds)


class _Stop:
    """Asks every search so far to end."""


class _Dispatcher:
    """Sends calls in turn, gives each its own lines, and keeps the time, all on threads of its own.

    Callers only put to queues and take from them. So one that is interrupted, or that never comes back for its answer,
    leaves nothing half done.
    """

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.events: queue.SimpleQueue[_Call | _Stop | str | EngineError | None] = queue.SimpleQueue()
        """A new call, a stop, a line from the engine, the reason to end, or None to look at the calls again."""
        self.unsent: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self.ended: EngineError | None = None
        self._process = process
        self._waiting: collections.deque[_Call] = collections.deque()
        self._search: _Call | None = None
        self._command: _Call | None = None
        self._room = threading.Semaphore(100)
        self._group = threading.Lock()
        # Each pipe has a thread, so that neither a read nor a write can outlast a time-out.
        for job in (self._write, self._read, self._run):
            threading.Thread(target=job, daemon=True).start()

    def _write(self) -> None:
        with contextlib.suppress(OSError), cast("IO[str]", self._process.stdin) as pipe:
            for line in iter(self.unsent.get, None):
                print(line, file=pipe, flush=True)

    def _read(self) -> None:
        with cast("IO[str]", self._process.stdout) as pipe:
            for line in iter(lambda: pipe.readline(1 << 22), ""):
                while not self.ended and not self._room.acquire(timeout=_TICK):
                    pass
                if not self.ended:
                    self.events.put(line.rstrip())
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        self.events.put(EngineTerminated(f"the engine exited with status {self.kill()}"))

    def kill(self) -> int:
        """Ends the engine and what it has started, and returns its status."""
        # Only once, as the group's number may later be another's.
        if sys.platform != "win32" and self._group.acquire(blocking=False):
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        return self._process.wait()

    def _run(self) -> None:
        while True:
            running, start, event = self._search or self._command, time.monotonic(), None
            with contextlib.suppress(queue.Empty):
                event = self.events.get(timeout=_TICK if running else None)
            if isinstance(event, EngineError):
                return self._end(event)
            if isinstance(event, _Call):
                self._waiting.append(event)
            elif isinstance(event, _Stop):
                for call in filter(None, [self._search, self._command, *self._waiting]):
                    call.must_stop = (call.then or call).must_stop = True
            elif event is not None:
                self._room.release()
                self._route(event)
            if running and running is (self._search or self._command):
                # A longer gap means that this program was not running, which is no fault of the engine's.
                running.seconds_left -= min(time.monotonic() - start, 4 * _TICK)
                if running.seconds_left <= 0:
                    self.kill()
                    running.answer.put(EngineTimeout(f"the engine did not say {running.last_word} in time"))
                    return self._end(EngineTerminated("the engine has been ended, as it did not answer in time"))
            self._send_what_is_due()

    def _end(self, reason: EngineError) -> None:
        for call in filter(None, [self._search, self._command, *self._waiting]):
            call.answer.put(EngineTerminated(*reason.args))
        self.ended = reason
        self.unsent.put(None)

    def _route(self, line: str) -> None:
        verb, search = _verb(line), self._search
        is_questions_error = (
            _ERROR.match(line) and "bad-table" not in line and not (search and search.fence is self._command)
        )
        is_searchs = verb == "bestmove" or (verb == "info" and not is_questions_error)
        call = (search or self._command) if is_searchs else (self._command or search)
        if call is None:
            return
        if call is search and not call.stopped:
            words = _report(line)
            for key in ("depth", "nodes"):
                if (count := _number(words, key)) is not None and count > call.progress.get(key, -1):
                    call.progress[key] = count
                    call.allow(call.timeout)
        if call.answer.qsize() > _MOST_UNREAD:
            with contextlib.suppress(queue.Empty):
                call.answer.get_nowait()
        call.answer.put(line)
        if verb == call.last_word:
            self._search, self._command = (None, self._command) if call is search else (search, None)
            self._finish(call)

    def _finish(self, call: _Call) -> None:
        call.answer.put(None)
        if call.then:
            self._waiting.appendleft(call.then)

    def _send_what_is_due(self) -> None:
        while not self._command and (call := self._take_next()):
            call.allow(call.timeout + call.own_time)
            if call.last_word != "bestmove":
                self._command = call
                needs_end = call.last_word == "readyok" and _verb(call.command) != "isready"
                self.unsent.put(f"{call.command}\nisready" if needs_end else call.command)
            elif call.abandoned:
                self._finish(call)
            else:
                self._search = call
                self.unsent.put(call.command)
        if (search := self._search) and not search.stopped and (search.must_stop or self._is_in_the_way(search)):
            search.stopped, search.seconds_left = True, search.timeout
            self.unsent.put("stop")

    def _take_next(self) -> _Call | None:
        """During a search only questions are sent, and they pass the other threads' calls."""
        search = self._search
        if not search:
            return self._waiting.popleft() if self._waiting else None
        held_up = {call.thread for call in self._waiting if not _is_question(call)}
        question = next((call for call in self._waiting if call.thread not in held_up), None)
        if not question or search.stopped:
            return None
        if not search.fence:
            search.fence = _Call("isready", "readyok", question.timeout)
            return search.fence
        self._waiting.remove(question)
        return question

    def _is_in_the_way(self, search: _Call) -> bool:
        """Whether nobody is reading the search, and waiting for them to come back would be in vain."""
        away_since = search.away_since
        is_forgotten = away_since is not None and time.monotonic() - away_since > search.timeout
        is_endless = is_forgotten or search.own_time == math.inf
        blocked = [call for call in self._waiting if not _is_question(call)]
        return search.abandoned or any(is_endless or call.thread == search.thread for call in blocked)


def _is_question(call: _Call) -> bool:
    return _verb(call.command) in ("query", "d", "help", "isready")


class Engine:
    """A running engine. Threads may share one: questions are answered during a search, and other calls take turns.

    `timeout` is how many seconds an answer may take, beyond a search's own time. A search gets that long again
    whenever it reports a greater depth or more nodes.
    """

    def __init__(self, command: str | os.PathLike[str] | Sequence[str] = "tictac", timeout: float = 10) -> None:
        self.timeout = timeout
        self.name = ""
        self.options: dict[str, str] = {}
        """What the engine declares of each option, such as `spin default 20 min 0 max 20`."""
        argv = [os.fspath(command)] if isinstance(command, (str, os.PathLike)) else list(command)
        # In a group of its own, the engine does not get the Ctrl-C that is meant for this program.
        apart: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, encoding="utf-8", errors="replace", **apart)
        self._dispatcher = _Dispatcher(self._process)
        self._closed = False
        atexit.register(self.close)
        try:
            for line in self._ask(_Call("ugi", "ugiok", self.timeout)):
                if named := re.match(r"\s*id\s+name\s+(.*)", line):
                    self.name = named[1]
                elif option := re.fullmatch(r"\s*option\s+name\s+(.*?)(?:\s+type\s+(.*))?", line):
                    self.options[option[1]] = option[2] or ""
        except BaseException:
            self.close(patience=0)
            raise

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self, patience: float = 2) -> None:
        """Asks the engine to quit, and kills it if it has not after `patience` seconds."""
        self._closed = True
        self._dispatcher.unsent.put("quit")
        self._dispatcher.events.put(EngineTerminated("the engine has been closed"))
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self._dispatcher.kill()
        atexit.unregister(self.close)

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

    def play_best_move(self, answer: str | None) -> None:
        """Plays a player's answer, which is exactly one ply or `resign`: what `best_move` returned, or the whole line."""
        self.command("bestmove " + re.sub(r"(?i)^\s*bestmove\s", "", answer or "none").strip())

    def end(self, result: str, reason: str) -> None:
        """Ends the game off the board, as in `end("p2win", "time")`."""
        self.command(f"end {result} {reason}")

    def set_tag(self, name: str, value: object) -> None:
        if len(name.split()) != 1:
            raise ValueError(f"a tag's name is one word: {name!r}")
        self.command(f"settag {name} {value}")

    def set_pgn(self, pgn: str) -> None:
        """Sets the game from one game of PGN, on any number of lines. If this is refused, there is no game."""
        # A comment that ends with its line would swallow the rest.
        uncommented = re.sub(r'(?m)("(?:[^"\\\n]|\\.)*"|\{[^}]*\})|;.*|^[%#].*', r"\1", pgn)
        self.command("position pgn " + re.sub(r"[\r\n]+", " ", uncommented))

    def undo(self, plies: int = 1) -> None:
        self.command(f"undo {plies}")

    def query(self, question: str) -> str:
        for line in self.command(f"query {question}"):
            if response := re.match(r"\s*response\s+(.*)", line):
                return response[1]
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

        The limits are the words of `go`, such as `movetime=100`, `depth=6` or `infinite=True`.
        """
        [last] = collections.deque(self._search(1, among, limits), maxlen=1)
        move = [*last.split(), "none"][1]
        return None if move == "none" else move

    def analyse(self, lines: int = 1, *, among: Iterable[str] = (), **limits: int) -> list[Line]:
        """Searches, and returns the final word on the best `lines` moves. A mere bound never replaces a score."""
        ranked: dict[int, Line] = {}
        for line in filter(None, map(Line.parse, self._search(lines, among, limits))):
            if not line.bound or ranked.get(line.rank, line).bound:
                ranked[line.rank] = line
        return [ranked[rank] for rank in sorted(ranked)]

    def analysis(self, lines: int = 1, *, among: Iterable[str] = (), **limits: int) -> Generator[Line, None, None]:
        """Yields lines as the search finds them. Closing the generator stops the search.

        Questions may be asked between lines. Any other call from this thread stops the search, if it is still running;
        the generator then yields what had been found, and raises EngineError.
        """
        search = self._go(among, limits)
        with contextlib.closing(self._follow(search, lines)) as found:
            for line in filter(None, map(Line.parse, found)):
                search.away_since = time.monotonic()
                yield line
                search.away_since, search.thread = None, threading.get_ident()
        if search.stopped and not search.must_stop:
            raise EngineError("the analysis was stopped to make way for a later call")

    def ponder(self) -> None:
        """Returns at once, and has the engine think until `stop`, or the next call that is no question."""
        self._submit(self._go((), {"infinite": True}))

    def stop(self) -> None:
        """Makes each search that has been asked for end with what it has found. Any thread may call it; it never waits."""
        self._dispatcher.events.put(_Stop())

    def command(self, line: str) -> list[str]:
        """Sends any command but `go`, and returns what it brings."""
        if _verb(line) == "go":
            raise ValueError("command() cannot search; use best_move, analyse, analysis or ponder")
        lines = list(self._ask(_Call(line, "readyok", self.timeout)))[:-1]
        self._raise_refusal(lines)
        return lines

    def _go(self, among: Iterable[str], limits: dict[str, int]) -> _Call:
        limits = dict(limits)
        is_infinite = limits.pop("infinite", False)
        words = ["infinite"] if is_infinite else [f"{name} {value}" for name, value in limits.items()]
        moves = " ".join(among)
        own_time = max(limits.get(name, 0) for name in ("movetime", "p1time", "p2time")) / 1000 if limits else 1
        own_time = math.inf if is_infinite else own_time
        return _Call(" ".join(["go", *words, moves and f"searchmoves {moves}"]), "bestmove", self.timeout, own_time)

    def _search(self, lines: int, among: Iterable[str], limits: dict[str, int]) -> Iterator[str]:
        return self._follow(self._go(among, limits), lines)

    def _follow(self, search: _Call, lines: int) -> Generator[str, None, None]:
        errors = []
        try:
            if lines == 1:
                self._submit(search)
            else:
                search.then = _Call("setoption name MultiPV value 1", "readyok", self.timeout)
                first = _Call(f"setoption name MultiPV value {lines}", "readyok", self.timeout, then=search)
                self._raise_refusal(list(self._ask(first)))
            for line in self._answer(search):
                if _SEARCH_ERROR.match(line):
                    errors.append(line)
                yield line
        finally:
            search.abandoned = True
            self._dispatcher.events.put(None)
        self._raise_refusal(errors)

    @staticmethod
    def _raise_refusal(lines: list[str]) -> None:
        for line in lines:
            if error := _ERROR.match(line):
                code, _, message = error[1].partition(": ")
                raise ProtocolError(code, message)

    def _ask(self, call: _Call) -> Iterator[str]:
        self._submit(call)
        return self._answer(call)

    def _submit(self, call: _Call) -> None:
        if self._closed:
            raise EngineTerminated("the engine has been closed")
        self._dispatcher.events.put(call)

    def _answer(self, call: _Call) -> Iterator[str]:
        """Yields the call's lines, up to and including the one that begins with its last word."""
        while True:
            ended = self._dispatcher.ended
            try:
                line = call.answer.get(block=not ended, timeout=_TICK)
            except queue.Empty:
                if ended:
                    raise EngineTerminated(*ended.args) from None
                continue
            if line is None:
                return
            if isinstance(line, EngineError):
                raise line
            yield line
