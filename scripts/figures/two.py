"""Tic Tac Two: solving, and the search's strength without tables."""

import re
import subprocess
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
    # Only the debug log tells a draw from one that repetition could decide.
    commands = "debug on\nsetoption name Tables value .\n" + "".join(f"position fen {fen}\ngo\n" for fen in fens)
    log = subprocess.run(TICTAC, input=commands, capture_output=True, text=True, check=True).stderr
    values = re.findall(r"the table has this position as (\w+)", log)
    for label, kinds in ("drawn", "Draw"), ("drawn on the board", "Draw|May.*"):
        starts = [fen for fen, value in zip(fens, values, strict=True) if re.fullmatch(kinds, value)]
        Path("book").write_text("\n".join(starts))
        engines = "--engine --engine option.Tables=. --each st=0.1 timemargin=5000"
        match(
            f"the search against the tables, from starts {label}", f"--pairs 100 --book book --concurrency 2 {engines}"
        )


def two_skill() -> None:
    skill_ladder("two-hard", 100, "nodes=20000")


FIGURES = [solve, two_wins, two_against_tables, two_skill]
