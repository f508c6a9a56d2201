"""`tictac review`: its speed, and how often it is right."""

import json
import random
import statistics
from pathlib import Path

import ugi

from .common import TICTAC, run

LAST_PLIES = 6
GAMES_CHECKED = 200
GAME_LENGTHS = (100, 800, 3200)


def play(game: str, pairs: int) -> None:
    engines = "--engine name=weak option.Skill=8 --engine name=strong option.Skill=16 --each depth=1"
    run(f"match --game {game} --seed 1 --pairs {pairs} --concurrency 2 --out {game} {engines}")


def review_speed() -> None:
    for game in ("trek", "trek-race", "trek-boxed"):
        play(game, 500)
        review = run(f"review {game} --jobs 2 --json")
        print(f"1,000 games of {game}: {review.seconds:.1f} s, and {review.cpu_seconds:.1f} s of processor time")
        # Luck that is measured fairly favours neither player, however weak.
        games = json.loads(review.output)["games"]
        luck = [it["luck"] if it["x"] == "weak" else -it["luck"] for it in games]
        pairs = [(first + second) / 2 for first, second in zip(luck[::2], luck[1::2], strict=True)]
        error = 1.96 * statistics.stdev(pairs) / len(pairs) ** 0.5
        print(f"the weaker player's luck a game: {statistics.mean(pairs):+.3f} +/- {error:.3f}", flush=True)


def review_agreement() -> None:
    play("trek", GAMES_CHECKED // 2)
    exact_losses: dict[tuple[int, int], float] = {}
    with ugi.Engine(TICTAC, timeout=600) as engine:
        engine.set_option("Game", "trek")
        for stored in map(json.loads, Path("trek/games.jsonl").read_text().splitlines()):
            plies = len(stored["times"])
            for ply in range(plies - LAST_PLIES, plies):
                engine.new_game()
                engine.set_position(stored["fen"], stored["moves"][: 2 * ply])
                best, played = (engine.analyse(depth=24, among=among)[0] for among in ([], [stored["moves"][2 * ply]]))
                assert best.wdl and played.wdl
                exact_losses[stored["id"], ply + 1] = (best.wdl[0] - played.wdl[0]) / 1000
    wrong_moves = sum(loss > 0 for loss in exact_losses.values())
    print(f"{len(exact_losses)} moves, of which {wrong_moves} lose something")
    for limit in ("", "--depth 2"):
        mistakes = json.loads(run(f"review trek --json {limit}").output)["mistakes"]
        found = {(mistake["id"], mistake["ply"]) for mistake in mistakes} & exact_losses.keys()
        false = sum(exact_losses[move] == 0 for move in found)
        missed = [loss for move, loss in exact_losses.items() if loss > 0 and move not in found]
        share = 100 - 100 * (false + len(missed)) / len(exact_losses)
        worst = max(missed, default=0)
        print(f"{limit or 'default'}: {share:.1f}% agree; {false} false, {len(missed)} missed, the worst by {worst}")


def review_length() -> None:
    run("solve --tables .")
    rng = random.Random(1)
    moves: list[str] = []
    with ugi.Engine(TICTAC) as engine:
        engine.set_option("Tables", ".")
        engine.set_option("MoveLimit", 0)
        engine.set_position()
        while len(moves) < max(GAME_LENGTHS):
            lines = engine.analyse(1000, depth=1)
            level = [line.pv[0] for line in lines if line.cp == 0] or [lines[0].pv[0]]
            back = [move for move in level if move[0] == "@" or moves[-2:-1] == [move[2:] + move[:2]]]
            moves.append(rng.choice(back or level))
            engine.play(moves[-1])
    run("match --move-limit 9000 --seed 1 --pairs 1 --out long --engine --engine --each depth=1 option.Skill=1")
    journal = Path("long/games.jsonl")
    record = json.loads(journal.read_text().splitlines()[0])
    for plies in GAME_LENGTHS:
        game = {**record, "fen": "5/5/5/5/5 c3 x 4 4 0", "moves": moves[:plies], "times": [1] * plies}
        journal.write_text(json.dumps(game) + "\n")
        print(f"{plies} plies: {run('review long --option Tables=. --jobs 1').seconds:.2f} s", flush=True)


def pgn() -> None:
    for game in ("trek", "two-hard"):
        play(game, 500)
        games = Path(f"{game}/games.pgn").read_text()
        for count in (10_000, 100_000):
            with open("many.pgn", "w") as file:
                file.writelines([games] * (count // 1000))
            size = Path("many.pgn").stat().st_size / 1e6
            last = run(f"replay many.pgn {count}")
            # Every game is played through before the review finds that the player is in none but the last.
            with open("many.pgn", "a") as file:
                file.write('[Variant "trek"] [FEN "xl@0,0/om@1,0 x f"] [White "last"] 1. 0,1 *')
            every = run("review many.pgn --player last")
            costs = [f"{it.seconds:.1f} s and {it.peak_mb:.0f} MB" for it in (last, every)]
            print(f"{count} games of {game}, {size:.0f} MB: finding the last {costs[0]}; checking all {costs[1]}")


FIGURES = [review_speed, review_agreement, review_length, pgn]
