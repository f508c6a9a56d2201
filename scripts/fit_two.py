#!/usr/bin/env python3
"""Fits the weights of Tic Tac Two's evaluation to the solved table of two-hard, and writes them into the source.

It needs a release build, or the binary that $TICTAC names, and takes about two minutes.
"""

import math
import random
import tempfile
from collections.abc import Iterator
from itertools import accumulate, product
from typing import NamedTuple

import ugi
from figures.common import ROOT, TICTAC, run

Square = tuple[int, int]
CENTRES = frozenset(product(range(1, 4), range(1, 4)))
EMPTY_BOARDS = [f"5/5/5/5/5 {grid} x 4 4" for grid in ("c3", "c2", "b2")]
ROWS, COUNTS = 19, 5
CENTIPAWNS_A_LOGIT = 32


class Position(NamedTuple):
    """The mover's pieces and reserve come first."""

    pieces: tuple[frozenset[Square], ...]
    reserves: tuple[int, ...]
    grid: Square

    def after(self, move: str) -> "Position":
        (mine, theirs), (my_reserve, their_reserve) = self.pieces, self.reserves
        if move[0] == "@":
            return Position((theirs, mine), (their_reserve, my_reserve), square(move[1:]))
        mine ^= {square(move[:2]), square(move[-2:])}
        return Position((theirs, mine), (their_reserve, my_reserve - (len(move) == 2)), self.grid)


def square(name: str) -> Square:
    return ord(name[0]) - ord("a"), int(name[1]) - 1


def parse(fen: str) -> Position:
    board, grid, turn, *reserves = fen.split()[:5]
    cells = "".join("." * int(cell) if cell.isdigit() else cell for cell in board.replace("/", ""))
    pieces = [frozenset((at % 5, 4 - at // 5) for at, cell in enumerate(cells) if cell == side) for side in "xo"]
    order = 1 if turn == "x" else -1
    return Position(tuple(pieces[::order]), tuple(map(int, reserves[::order])), square(grid))


def around(centre: Square) -> frozenset[Square]:
    return frozenset(product(range(centre[0] - 1, centre[0] + 2), range(centre[1] - 1, centre[1] + 2)))


def terms(position: Position) -> Iterator[tuple[int, int]]:
    """The row and the count of each term, as `fitted` in src/search/two/evaluation.rs has them."""
    grid = around(position.grid)
    next_grids = [around(centre) for centre in CENTRES if math.dist(centre, position.grid) == 1]
    room = len(next_grids) - 2
    in_play = []
    for first, pieces, reserve in zip((0, 8), position.pieces, position.reserves, strict=True):
        in_play.append(reserve + len(pieces & grid))
        after_step = [reserve + len(pieces & other) for other in next_grids]
        yield first + room, in_play[-1]
        yield first + 3, reserve
        yield first + 4, reserve + len(pieces & (grid | CENTRES))
        yield first + 5, reserve + len(pieces & grid.union(*next_grids))
        yield first + 6, min(after_step)
        yield first + 7, sum(count >= 3 for count in after_step)
    yield 16 + room, min(max(2 + in_play[0] - in_play[1], 0), COUNTS - 1)


def results(engine: ugi.Engine, starts: list[str], luck: random.Random) -> dict[Position, int]:
    """Positions beside the paths of short games, each with 1, 0 or -1 as its mover wins, draws or loses."""
    found = {}
    for fen in starts:
        engine.set_position(fen)
        position = parse(fen)
        for _ in range(20):
            lines = [line for line in engine.analyse(depth=1) if line.mate not in (1, -1)]
            if not lines:
                break
            for line in luck.sample(lines, min(len(lines), 20)):
                win, _, loss = line.wdl or ()
                found[position.after(line.pv[0])] = (loss - win) // 1000
            # Half of the moves keep the result. The others only keep the game drawn on the board.
            level = [line for line in lines if line.mate is None] or lines
            move = luck.choice([line for line in level if line.wdl == level[0].wdl] if luck.random() < 0.5 else level)
            engine.play(move.pv[0])
            position = position.after(move.pv[0])
    return found


def fit(known: dict[Position, int], luck: random.Random) -> list[list[int]]:
    """Ordinal logistic regression: the sum of the weights, less a margin for draws, is the log odds of a win.

    It learns the steps from each count to the next, so that a rare count is worth about as much as the one below.
    """
    samples = [
        ([row * COUNTS + step for row, count in terms(position) for step in range(count + 1)], result)
        for position, result in known.items()
    ]
    steps, margin = [0.0] * (ROWS * COUNTS), 4.0
    for epoch in range(16):
        luck.shuffle(samples)
        rate = 0.02 * 0.7**epoch
        for active, result in samples:
            edge = sum(steps[index] for index in active)
            win_error = 1 / (1 + math.exp(margin - edge)) - (result > 0)
            loss_error = 1 / (1 + math.exp(margin + edge)) - (result < 0)
            margin += rate * (win_error + loss_error)
            for index in active:
                steps[index] -= rate * (win_error - loss_error)
    rows = (accumulate(steps[row * COUNTS :][:COUNTS]) for row in range(ROWS))
    return [[round(CENTIPAWNS_A_LOGIT * weight) for weight in row] for row in rows]


def main() -> None:
    luck = random.Random(1)
    # The figures in docs/performance.md come from another seed's starts.
    starts = run("book --count 700 --seed 2").output.splitlines() + 10 * EMPTY_BOARDS
    with tempfile.TemporaryDirectory() as tables, ugi.Engine(TICTAC) as engine:
        run(f"solve --tables '{tables}'")
        engine.set_option("Tables", tables)
        engine.set_option("MultiPV", 1000)
        known = results(engine, starts, luck)
    rows = "".join(f"    {row},\n" for row in fit(known, luck))
    (ROOT / "src/search/two/weights.rs").write_text(
        "//! The evaluation's weights, in centipawns. `scripts/fit_two.py` writes this file.\n\n"
        f"pub(super) const WEIGHTS: [[i32; {COUNTS}]; {ROWS}] = [\n{rows}];\n"
    )
    print(f"fitted to {len(known)} positions")


if __name__ == "__main__":
    main()
