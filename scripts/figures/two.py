"""Tic Tac Two: solving, and the search's strength without tables."""

import json
from pathlib import Path

import ugi

from .common import TICTAC, match, rows, run, skill_ladder


def solve() -> None:
    for level in ("easy", "medium", "hard", "strict", "berkeley"):
        small, large = (run(f"solve --game two-{level} --size {size} --tables .") for size in (4, 5))
        print(f"4x4 in {small.seconds:.2f} s, 5x5 in {large.seconds:.1f} s and {large.peak_mb:.0f} MB\n{large.output}")


def two_wins() -> None:
    wins = found = false = 0
    with ugi.Engine(TICTAC) as engine:
        engine.set_option("Tables", "off")
        for game, fen, value, _ in rows("two-values.tsv"):
            engine.set_option("Game", game)
            engine.new_game()
            engine.set_position(fen)
            mate = engine.analyse(movetime=100)[0].mate
            result, _, plies = value.partition(" ")
            truth = {"win": 1, "draw": 0, "loss": -1}[result] * ((int(plies or 0) + 1) // 2)
            false += mate is not None and (truth == 0 or mate / truth < 1)
            wins += 0 < truth <= 6 and int(plies) <= 11
            found += 0 < truth <= 6 and int(plies) <= 11 and mate is not None
    print(f"{found} of {wins} wins of up to 11 plies found; {false} false mates")


def two_against_tables() -> None:
    run("solve --tables .")
    fens = run("book --count 600 --seed 1").output.splitlines()
    with ugi.Engine(TICTAC) as engine:
        engine.set_option("Tables", ".")

        def is_drawn(fen: str) -> bool:
            engine.set_position(fen)
            return engine.analyse(depth=1)[0].cp == 0

        Path("book").write_text("\n".join(filter(is_drawn, fens)))
    engines = "--engine --engine option.Tables=. --each nodes=430000"
    match("the search against the tables, from drawn starts", f"--pairs 50 --book book --concurrency 2 {engines}")


def two_win_lengths() -> None:
    run("solve --tables .")
    Path("book").write_text("5/5/5/5/5 c3 x 4 4")
    # The first two defenders always play the same game.
    defenders = [
        ("the tables", 1, "option.Tables=."),
        ("the search", 1, "nodes=20000"),
        ("Skill 10", 50, "option.Skill=10 nodes=20000"),
    ]
    for number, (label, pairs, defender) in enumerate(defenders):
        engines = f"--engine name=attacker option.Tables=. depth=1 --engine name=defender depth=60 {defender}"
        run(f"match --seed 1 --pairs {pairs} --book book --move-limit 2000 --out {number} {engines}")
        games = [json.loads(line) for line in Path(f"{number}/games.jsonl").read_text().splitlines()]
        wins = [len(game["moves"]) for game in games if game["x"] == "attacker" and game["result"] == "p1win"]
        fitting = sum(plies <= 200 for plies in wins)
        print(f"against {label}: {len(wins)} wins in {pairs}, {fitting} within 200 plies; {min(wins)} to {max(wins)}")


def two_skill() -> None:
    skill_ladder("two-hard", 100, "nodes=20000")


FIGURES = [solve, two_wins, two_against_tables, two_win_lengths, two_skill]
