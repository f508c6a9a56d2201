#!/usr/bin/env python3
"""Play either game against the engine in a terminal. This file knows no rules."""

import argparse
import sys

import ugi


def take_turn(engine: ugi.Engine) -> None:
    print(engine.diagram())
    match input("Your move (or moves, hint, undo, quit): ").strip().lower():
        case "moves":
            print(*engine.legal_moves())
        case "hint":
            print("Try", engine.best_move(movetime=500))
        case "undo":
            engine.undo(2)
        case "quit":
            sys.exit()
        case move:
            engine.play(move)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="two-hard", help="a rule set, such as trek")
    parser.add_argument("--side", choices=["x", "o"], default="x", help="the side that you play")
    parser.add_argument("--skill", type=int, default=10, help="the engine's, from 0 to 20")
    parser.add_argument("--engine", default="tictac", help="the engine's program")
    args = parser.parse_args()

    with ugi.Engine(args.engine) as engine:
        for name, value in [("Seed", "random"), ("Skill", args.skill), ("Game", args.game)]:
            engine.set_option(name, value)
        while (state := engine.state())["result"] == "none":
            try:
                if state["turn"] == args.side:
                    take_turn(engine)
                elif move := engine.best_move(movetime=500):
                    print("\nThe engine plays", move)
                    engine.play(move)
            except ugi.ProtocolError as refusal:
                print(refusal.message)
        print(engine.diagram())


if __name__ == "__main__":
    try:
        main()
    except (EOFError, KeyboardInterrupt):
        print()
    except (ugi.EngineError, OSError) as error:
        sys.exit(f"error: {error}")
