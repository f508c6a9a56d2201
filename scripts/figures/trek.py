"""Trek: strength, endgames, calibration and time."""

import json
import math
import statistics
import time
from pathlib import Path

import ugi

from .common import TICTAC, match, rows, run, skill_ladder

GAMES = ("trek", "trek-race", "trek-boxed")
UCT = str(Path(TICTAC).parent / "examples/uct")


def trek_baseline() -> None:
    with ugi.Engine(UCT) as baseline:
        start = time.monotonic()
        baseline.best_move(nodes=200_000)
        print(f"the baseline makes {200_000 / (time.monotonic() - start):.0f} playouts a second from the start")
    engines = f"--engine st=0.01 option.MoveOverhead=0 --engine 'cmd={UCT}' st=0.1 --each timemargin=5000"
    for game in GAMES:
        match(game, f"--game {game} --pairs 250 --concurrency 2 {engines}")


def trek_endgames() -> None:
    with ugi.Engine(TICTAC, timeout=600) as engine:

        def seconds_to_solve(game: str, fen: str) -> float:
            engine.set_option("Game", game)
            engine.new_game()
            engine.set_position(fen)
            start = time.monotonic()
            engine.best_move(depth=24)
            return time.monotonic() - start

        print(f"the slowest row: {max(seconds_to_solve(row[0], row[1]) for row in rows('trek-endgames.tsv')):.2f} s")
        for left in (7, 8, 9):
            times = []
            for start in run("book --game trek --count 15 --seed 1").output.splitlines():
                engine.set_position(start)
                for _ in range(24 - left):
                    engine.play(engine.best_move(depth=1) or "")
                times.append(seconds_to_solve("trek", engine.query("fen")))
            print(f"{left} tiles: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def trek_calibration() -> None:
    for game in GAMES:
        # A pair between like engines is one game twice, so their limits differ a little.
        engines = "--engine nodes=1500 --engine nodes=2500"
        summary = json.loads(
            run(f"match --game {game} --seed 1 --pairs 1000 --concurrency 2 --out {game} --json {engines}").output
        )
        tenths: list[list[tuple[float, bool]]] = [[] for _ in range(10)]
        for stored in map(json.loads, Path(game, "games.jsonl").read_text().splitlines()):
            for ply, score in enumerate(stored["scores"]):
                chance = 1 / (1 + math.exp(-score["cp"] / 100))
                tenths[min(9, int(10 * chance))].append((chance, stored["result"] == f"p{ply % 2 + 1}win"))
        gaps = [100 * statistics.mean(won - chance for chance, won in tenth) for tenth in tenths]
        x_score = 100 * summary["as_x"]["wins"] / summary["games"]
        print(f"{game}: X wins {x_score:.1f}%; won less predicted, by tenth:", *(f"{gap:+.1f}" for gap in gaps))


def trek_skill() -> None:
    skill_ladder("trek", 500, "nodes=5000")


def trek_threads() -> None:
    engines = "--engine option.Threads=2 --engine --each st=0.005 option.MoveOverhead=0 timemargin=5000"
    match("two threads against one", f"--game trek --pairs 1000 {engines}")


def trek_clock() -> None:
    match("0.2 s + 2 ms", "--game trek --pairs 1000 --concurrency 2 --engine --engine --each tc=0.2+0.002 timemargin=0")


FIGURES = [trek_baseline, trek_endgames, trek_calibration, trek_skill, trek_threads, trek_clock]
