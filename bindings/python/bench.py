"""Random play from Python, in turns with the peers. It needs: pip install open_spiel pettingzoo pygame"""

import random
import statistics
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel
from pettingzoo.classic import connect_four_v3

import tictac

ROUNDS, SECONDS = 5, 0.4


def our_plies(name: str) -> int:
    game, plies = tictac.Game(name), 0
    while moves := game.legal_moves():
        game.play(random.choice(moves))
        plies += 1
    return plies


def their_plies(game: Any) -> int:
    state, plies = game.new_initial_state(), 0
    while actions := state.legal_actions():
        state.apply_action(random.choice(actions))
        plies += 1
    return plies


def steps(env: Any) -> int:
    env.reset()
    count = 0
    for _ in env.agent_iter():
        seen, _, ended, cut, _ = env.last()
        env.step(None if ended or cut else int(random.choice(np.flatnonzero(seen["action_mask"]))))
        count += 1
    return count


def rate(play: Callable[[Any], int], game: Any) -> float:
    count, start = 0, time.perf_counter()
    while (taken := time.perf_counter() - start) < SECONDS:
        count += play(game)
    return count / taken


def compare(unit: str, jobs: dict[str, tuple[Callable[[Any], int], Any]]) -> None:
    rounds = [[rate(*job) for job in jobs.values()] for _ in range(ROUNDS)]
    rates = list(map(statistics.median, zip(*rounds, strict=True)))
    for name, speed in zip(jobs, rates, strict=True):
        print(f"{name:16} {speed:10,.0f} {unit} a second, {speed / rates[0]:.2f} times the peer")


def reading_costs(name: str) -> None:
    game, luck = tictac.Game(name, seed=1), random.Random(1)
    for _ in range(22 if name == "trek" else 4):
        game.play(luck.choice(game.legal_moves()))
    names = {"game": game, "move": game.legal_moves()[0]}
    jobs = ("game.play(move); game.undo()", "game.board; game.points; game.hand; game.bag")
    rounds = [[timeit.timeit(job, globals=names, number=100_000) * 10 for job in jobs] for _ in range(ROUNDS)]
    move, read = map(statistics.median, zip(*rounds, strict=True))
    print(f"{name}: a move and its undo take {move:.2f} µs, and reading {read:.2f} µs, {read / move:.1f} times as long")


reading_costs("two-hard")
reading_costs("trek")
NAMES = ("two-hard", "two-easy", "trek", "trek-boxed")
peer = (their_plies, pyspiel.load_game("connect_four"))
compare("plies", {"connect_four": peer, **{name: (our_plies, name) for name in NAMES}})
ours = {name: (steps, tictac.pettingzoo.env(name)) for name in NAMES}
compare("steps", {"connect_four_v3": (steps, connect_four_v3.env()), **ours})
