"""How a class uses the machine."""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .common import ROOT, run

WORK = "sum(range(1_000_000))"


def plain_seconds(cores: int) -> float:
    """How long the same kind of work takes with no host, shared among some processes."""
    start, task = time.monotonic(), f"-c 'for _ in range({200 // cores}): {WORK}'"
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: run(task, sys.executable), range(cores)))
    return time.monotonic() - start


def class_cores() -> None:
    # The bots are seeded, so that every run has the same games.
    code = (ROOT / "scripts/random_bot.py").read_text()
    for number in range(4):
        Path(f"bots/{number}").mkdir(parents=True)
        thinking = f"    {WORK}\n    random.seed({number} + len(position))\n    return random"
        Path(f"bots/{number}/bot.py").write_text(code.replace("    return random", thinking))
    games, command = 60, "match --game trek --seed 123456789012345 --bots bots/* --pairs 5 --each st=1"
    rounds = [
        [*(run(f"{command} --concurrency {cores}").seconds for cores in (1, 2)), plain_seconds(1), plain_seconds(2)]
        for _ in range(3)
    ]
    one, two, plain_one, plain_two = map(statistics.median, zip(*rounds, strict=True))
    print(f"{games / one:.2f} games a second on one core, and {games / two:.2f} on two: {one / two:.2f} times as many")
    print(f"plain processes: {plain_one / plain_two:.2f} times")


def feedback() -> None:
    engines = " ".join(f"--engine option.Skill={number % 21}" for number in range(30))
    for game in ("trek", "two-hard"):
        run(f"match --game {game} --seed 1 --pairs 20 --concurrency 2 --out {game} {engines} --each depth=1")
        plain, pages = run(f"report {game}"), run(f"report {game} --feedback {game}-pages")
        print(f"{game}: {pages.seconds:.1f} s and {pages.peak_mb:.0f} MB, and {plain.seconds:.1f} s without the pages")


FIGURES = [class_cores, feedback]
