#!/usr/bin/env python3
"""Host a game between two UGI programs, with tictac as the referee, and print its PGN. This file knows no rules."""

import argparse
import contextlib
import shlex
import sys
import threading
import time

import ugi

MARGIN = 0.1  # The seconds by which a move may be late.


def start_engine(command: list[str], game: str, **options: str) -> ugi.Engine:
    try:
        engine = ugi.Engine(command or [""])
        option = next((name for name in engine.options if name.lower() == "game"), "Game")
        if "var" in (declared := engine.options.get(option, "").lower().split()) and game.lower() not in declared:
            raise ugi.EngineError(f"it does not play {game}")
        for name, value in {option: game, **options}.items():
            engine.set_option(name, value)
        engine.new_game()
    except (ugi.EngineError, OSError) as error:
        sys.exit(f"error: {shlex.join(command)}: {error}")
    return engine


def take_turn(referee: ugi.Engine, players: list[ugi.Engine], clocks: list[float], increment: float) -> None:
    side = 0 if referee.query("p1turn") == "true" else 1
    player, loss, history, moves = players[side], f"p{2 - side}win", referee.query("history"), referee.legal_moves()
    p1time, p2time, inc = (round(1000 * seconds) for seconds in (*clocks, increment))
    flag = threading.Timer(clocks[side] + MARGIN, player.close, [0])
    flag.daemon, start, answer, has_crashed = True, time.monotonic(), None, True
    flag.start()
    with contextlib.suppress(ugi.EngineError):
        player.command(f"position {history}")
        answer, has_crashed = player.best_move(among=moves, p1time=p1time, p2time=p2time, p1inc=inc, p2inc=inc), False
    flag.cancel()
    left = clocks[side] - (time.monotonic() - start)
    clocks[side] = max(left, 0.001) + increment
    if left <= -MARGIN or has_crashed:
        return referee.end(loss, "time" if left <= -MARGIN else "crash")
    try:
        referee.play_best_move(answer)
    except ugi.ProtocolError:
        referee.end(loss, "illegal-move")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs=2, metavar="COMMAND", help="X and then O, such as 'python3 bot.py'")
    parser.add_argument("--game", default="two-hard", help="a rule set, such as trek")
    parser.add_argument("--time", type=float, default=10, help="the seconds on each clock")
    parser.add_argument("--increment", type=float, default=0.1, help="the seconds gained with each move")
    parser.add_argument("--seed", default="random", help="the deal")
    parser.add_argument("--referee", default="tictac", help="tictac's program")
    args = parser.parse_args()
    if not (0 < args.time < 1e6 and 0 <= args.increment < 1e6):
        parser.error("--time must be above 0, --increment at least 0, and both under a million")

    referee = start_engine([args.referee], args.game, Seed=args.seed)
    players = [start_engine(shlex.split(line, posix=sys.platform != "win32"), args.game) for line in args.players]
    for tag, player, command in zip(("White", "Black"), players, args.players, strict=True):
        referee.set_tag(tag, player.name or command)
    referee.set_tag("Date", time.strftime("%Y.%m.%d"))
    referee.set_tag("TimeControl", f"{args.time:g}+{args.increment:g}")
    clocks = [args.time, args.time]
    while referee.result() == "none":
        take_turn(referee, players, clocks, args.increment)
    print(referee.query("pgn"))


if __name__ == "__main__":
    try:
        main()
    except (KeyboardInterrupt, ugi.EngineError, ValueError) as error:
        sys.exit(130 if isinstance(error, KeyboardInterrupt) else f"error: {error}")
