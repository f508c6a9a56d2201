"""Running the release binary, or the one that $TICTAC names."""

import json
import os
import shlex
import subprocess
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
TICTAC = os.path.abspath(os.environ.get("TICTAC", ROOT / "target/release/tictac"))


class Run(NamedTuple):
    output: str
    seconds: float
    # Linux counts this script's own peak as the child's too, so the script must stay small.
    peak_mb: float
    cpu_seconds: float


def run(arguments: str, program: str = TICTAC) -> Run:
    start = time.monotonic()
    command = [program, *shlex.split(arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != 0:
        raise RuntimeError(f"{shlex.join(command)} failed:\n{output}")
    return Run(output, time.monotonic() - start, usage.ru_maxrss / 1000, usage.ru_utime + usage.ru_stime)


def match(label: str, arguments: str) -> Any:
    """Plays a match of two engines, and prints how the first did."""
    summary = json.loads(run(f"match --seed 1 --json {arguments}").output)
    first = next(row for row in summary["standings"] if row["name"] == summary["engines"][0])
    elo, error = summary["stats"]["elo"], summary["stats"]["elo_error"]
    strength = f", Elo {elo:+.0f} +/- {error or 0:.0f}" if elo is not None else ""
    record = f"+{first['wins']} ={first['draws']} -{first['losses']}"
    print(f"{label}: {record}, {first['score']:.1f}%{strength}, {len(summary['forfeits'])} forfeits", flush=True)
    return summary


def skill_ladder(game: str, pairs: int, limit: str) -> None:
    for skill in (5, 10, 15, 20):
        engines = f"--engine option.Skill={skill} --engine option.Skill={skill - 5} --each {limit}"
        match(f"Skill {skill} against {skill - 5}", f"--game {game} --pairs {pairs} --concurrency 2 {engines}")


def rows(file: str) -> list[list[str]]:
    return [line.split("\t") for line in (ROOT / "tests/data" / file).read_text().splitlines()[1:]]
