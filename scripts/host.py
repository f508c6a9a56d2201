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


def take_turn(referee: ugi.Engine, players: list[ugi.Engine], clocks: list[float], increment: float) -> None:
    side = 0 if referee.query("p1turn") == "true" else 1
    player, loss = players[side], ["p2win", "p1win"][side]
    history, moves = referee.query("history"), referee.legal_moves()
    times = {"p1time": clocks[0], "p2time": clocks[1], "p1inc": increment, "p2inc": increment}
    limits = {name: round(1000 * seconds) for name, seconds in times.items()}
    flag = threading.Timer(clocks[side] + MARGIN, player.close, [0])
    start = time.monotonic()
    flag.start()
    try:
        player.command(f"position {history}")
        answer, has_crashed = player.best_move(among=moves, **limits), False
    except ugi.EngineError:
        answer, has_crashed = None, True
    finally:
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

    with contextlib.ExitStack() as running:
        commands = [[args.referee], *(shlex.split(line, posix=sys.platform != "win32") for line in args.players)]
        referee, *players = (running.enter_context(ugi.Engine(command)) for command in commands)
        referee.set_option("Seed", args.seed)
        for engine in (referee, *players):
            engine.set_option(next((name for name in engine.options if name.lower() == "game"), "Game"), args.game)
            engine.new_game()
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
    except KeyboardInterrupt:
        sys.exit(130)
    except (ugi.EngineError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
