#!/usr/bin/env python3
"""Makes the graded suites in examples/suites from known values. Run `tictac solve --game two-hard` first."""

import argparse
import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import ugi

ALL_MOVES = 1000
TREK_TILES = 26
MOST_SHARE_OF_MOVES = 1 / 3
"""At most this share of a position's moves solve it, so that guessing scores low."""
LEAST_TREK_GAP = 50
"""In thousandths of a win. Every wrong move gives up at least this much."""


@dataclass(frozen=True)
class Grade:
    title: str
    plies: range
    """Tic Tac Two: how far ahead the result lies. Trek: the tiles still to lay."""
    fooled_depth: int = 0
    """If this is not 0, the engine's own search goes wrong at this depth."""


TWO_GRADES = [
    Grade("win at once", range(1, 2)),
    Grade("parry a threat", range(2, 3)),
    Grade("win in 2 moves", range(3, 4)),
    Grade("win in 3 moves", range(5, 6)),
    Grade("win in 4 moves", range(7, 8), fooled_depth=2),
    Grade("win in 5 moves or more", range(9, 100), fooled_depth=4),
]
TREK_GRADES = [
    Grade("the last tile", range(1, 2)),
    Grade("2 or 3 tiles to lay", range(2, 4)),
    Grade("4 tiles to lay", range(4, 5)),
    Grade("5 tiles to lay", range(5, 6)),
    Grade("5 or 6 tiles to lay", range(5, 7), fooled_depth=1),
    # With more tiles, two different chances could round to the same thousandth.
    Grade("6 or 7 tiles to lay", range(6, 8), fooled_depth=2),
]


def value(line: ugi.Line) -> int:
    """The expected score in thousandths."""
    assert line.wdl
    return line.wdl[0] + line.wdl[1] // 2


def is_known(line: ugi.Line) -> bool:
    return line.proven or line.table


def two_plies(_fen: str, top: ugi.Line) -> int:
    """A position with no win counts as one in which a threat may have to be parried."""
    if top.repetition or value(top) == 0:
        return 0
    return 2 * top.mate - 1 if top.mate else 2


def trek_plies(fen: str, top: ugi.Line) -> int:
    return tiles_left(fen) if value(top) > 0 else 0


def tiles_left(fen: str) -> int:
    return TREK_TILES - fen.count("@")


def is_fair_in_two(_engine: ugi.Engine, best: list[ugi.Line], rest: list[ugi.Line]) -> bool:
    # To hold a draw must take no more than seeing the threat.
    return best[0].mate is not None or all(line.mate == -1 for line in rest)


def is_fair_in_trek(engine: ugi.Engine, best: list[ugi.Line], rest: list[ugi.Line]) -> bool:
    if value(best[0]) - max(map(value, rest)) < LEAST_TREK_GAP:
        return False
    state = engine.state()
    sign = 1 if state["turn"] == "x" else -1
    leads = {move["move"]: sign * (move["score"]["x"] - move["score"]["o"]) for move in state["moves"]}
    greedy = {move for move in leads if leads[move] == max(leads.values())}
    # Taking the most points solves the first grade, and is no better than a guess in the others.
    share = sum(line.pv[0] in greedy for line in best) / len(greedy)
    return share == 1 if tiles_left(state["fen"]) == 1 else share <= MOST_SHARE_OF_MOVES


def two_game(engine: ugi.Engine, rng: random.Random) -> Iterator[str]:
    """The positions of a game between careless players."""
    engine.set_position()
    for _ in range(30):
        engine.play(rng.choice(engine.legal_moves()) if rng.random() < 0.6 else engine.best_move(depth=1) or "")
        if engine.result() != "none":
            return
        yield engine.query("fen")


def trek_game(engine: ugi.Engine, rng: random.Random) -> Iterator[str]:
    """The last positions of a game between good players, so that many are close, with each tile that could be drawn."""
    engine.set_option("Seed", rng.getrandbits(64))
    engine.new_game()
    for left in range(TREK_TILES - 2, 0, -1):
        if left < TREK_GRADES[-1].plies.stop:
            state = engine.state()
            yield from (state["fen"][:-1] + draw["terrain"][0] for draw in state["draws"])
        if not (move := engine.best_move(depth=1)):
            return
        engine.play(move)


@dataclass(frozen=True)
class Recipe:
    grades: list[Grade]
    game: Callable[[ugi.Engine, random.Random], Iterator[str]]
    plies: Callable[[str, ugi.Line], int]
    is_fair: Callable[[ugi.Engine, list[ugi.Line], list[ugi.Line]], bool]


RECIPES = {
    "two-hard": Recipe(TWO_GRADES, two_game, two_plies, is_fair_in_two),
    "trek": Recipe(TREK_GRADES, trek_game, trek_plies, is_fair_in_trek),
}


def examine(
    game: str, fen: str, wanted: list[Grade], exact: ugi.Engine, searcher: ugi.Engine
) -> tuple[Grade, list[str]] | None:
    """The hardest wanted grade that the position fits, and every move that keeps its value. Cheap tests come first."""
    recipe, depth = RECIPES[game], tiles_left(fen) if game == "trek" else 1
    if game == "trek" and not any(depth in grade.plies for grade in wanted):
        return None
    exact.set_position(fen)
    top = exact.analyse(depth=depth)[0]
    if not is_known(top):
        return None

    def is_hard_enough(grade: Grade) -> bool:
        if not grade.fooled_depth:
            return True
        searcher.new_game()
        searcher.set_position(fen)
        move = searcher.best_move(depth=grade.fooled_depth) or ""
        return move != top.pv[0] and value(exact.analyse(among=[move], depth=depth)[0]) < value(top)

    grade = next((it for it in reversed(wanted) if recipe.plies(fen, top) in it.plies and is_hard_enough(it)), None)
    if not grade:
        return None
    lines = exact.analyse(ALL_MOVES, depth=depth)
    if not all(is_known(line) for line in lines):
        return None
    best = [line for line in lines if value(line) == value(top)]
    rest = [line for line in lines if value(line) < value(top)]
    if len(best) > MOST_SHARE_OF_MOVES * len(lines) or not recipe.is_fair(exact, best, rest):
        return None
    return grade, sorted(line.pv[0] for line in best)


def make(game: str, exact: ugi.Engine, searcher: ugi.Engine, seed: int, size: int) -> str:
    grades, rng = RECIPES[game].grades, random.Random(seed)
    found: dict[Grade, dict[str, list[str]]] = {grade: {} for grade in grades}
    seen = set()
    while wanted := [grade for grade in grades if len(found[grade]) < size]:
        searcher.new_game()
        for fen in list(RECIPES[game].game(searcher, rng)):
            # Without its ply count, a position of Tic Tac Two is the same whenever it arises.
            position = " ".join(fen.split()[:5])
            if position not in seen and (problem := examine(game, fen, wanted, exact, searcher)):
                grade, best = problem
                found[grade][fen] = best
                # Two positions of one game and grade would ask much the same question.
                wanted.remove(grade)
                print("found in each grade:", *map(len, found.values()), file=sys.stderr)
            seen.add(position)

    text = f"# Made by scripts/make_suites.py --seed {seed} --size {size}. bm has every move that keeps the value.\n"
    for number, grade in enumerate(grades, 1):
        text += f"\n# Grade {number}: {grade.title}\n"
        for index, (fen, best) in enumerate(found[grade].items(), 1):
            text += f'{fen} bm {" ".join(best)}; id "grade {number}, {grade.title}.{index:02}"; game {game};\n'
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=RECIPES)
    parser.add_argument("--engine", default="tictac", help="the path of tictac")
    parser.add_argument("--tables", default="auto", help="the folder of tables")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=15, help="positions in each grade")
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "examples/suites", help="a folder")
    args = parser.parse_args()
    with ugi.Engine(args.engine, timeout=600) as exact, ugi.Engine(args.engine, timeout=600) as searcher:
        for engine, tables in (exact, args.tables), (searcher, "off"):
            engine.set_option("Tables", tables)
            engine.set_option("Hash", 1)
            engine.set_option("Game", args.game)
        if args.game != "trek" and not is_known(exact.analyse(depth=1)[0]):
            parser.error(f"there is no table; run tictac solve --game {args.game}, or give --tables")
        text = make(args.game, exact, searcher, args.seed, args.size)
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / f"{args.game}.epd").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
