"""How a class uses the machine."""

import statistics
from pathlib import Path

from .common import ROOT, run

WORK = "sum(range(1_000_000))"


def enrol(bots: int, work: str = "pass") -> None:
    """Copies of the random bot, which do some work before each move."""
    code = (ROOT / "scripts/random_bot.py").read_text().replace("    return random", f"    {work}\n    return random")
    for number in range(bots):
        Path(f"bots/{number}").mkdir(parents=True)
        Path(f"bots/{number}/bot.py").write_text(code)


def class_cores() -> None:
    enrol(4, WORK)
    games, command = 60, "match --game trek --seed 123456789012345 --bots bots/* --pairs 5 --each st=1"
    rounds = [[run(f"{command} --concurrency {cores}").seconds for cores in (1, 2)] for _ in range(3)]
    one, two = (games / statistics.median(seconds) for seconds in zip(*rounds, strict=True))
    print(f"{one:.2f} games a second on one core, and {two:.2f} on two: {two / one:.2f} times as many")


def feedback() -> None:
    engines = " ".join(f"--engine option.Skill={number % 21}" for number in range(30))
    for game in ("trek", "two-hard"):
        run(f"match --game {game} --seed 1 --pairs 20 --concurrency 2 --out {game} {engines} --each depth=1")
        plain, pages = run(f"report {game}"), run(f"report {game} --feedback {game}-pages")
        print(f"{game}: {pages.seconds:.1f} s and {pages.peak_mb:.0f} MB, and {plain.seconds:.1f} s without the pages")


FIGURES = [class_cores, feedback]
