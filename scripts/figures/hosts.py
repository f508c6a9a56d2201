"""How fast and how lean `test`, `match` and `report` are."""

import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from .common import ROOT, TICTAC, run

RANDOM_MOVERS = "--engine name=a --engine name=b --each option.Skill=0 depth=1"
SCRIPT = """> position startpos moves c3 b2 c4 b3
> query p1turn
< response true
> go depth 2
~ bestmove c\\d
> play c2
> query result
< response p1win
> isready
< readyok
"""


def scripts() -> None:
    counts = (1000, 10_000)
    for count in counts:
        Path(f"{count}").mkdir()
        for number in range(count):
            Path(f"{count}/{number}.ugi").write_text(SCRIPT)
    jobs = {f"{count} scripts": (f"test {count}", TICTAC) for count in counts}
    for count in counts:
        bare = f"-c 'seq {count} | xargs -P 2 -n 1 \"$0\" --version --' {TICTAC}"
        jobs[f"only starting {count} processes"] = (bare, "sh")
    # The jobs take turns, so that noise falls on all of them alike.
    rounds = [[run(*job).seconds for job in jobs.values()] for _ in range(5)]
    for name, seconds in zip(jobs, zip(*rounds, strict=True), strict=True):
        print(f"{name}: median {statistics.median(seconds):.2f} s, from {min(seconds):.2f} to {max(seconds):.2f}")


def games_a_second() -> None:
    cutegames, games = shutil.which("cutegames"), 4000
    for game in ("two-hard", "trek"):
        Path("book").write_text(run(f"book --game {game} --count {games // 2} --seed 1").output)
        ours = run(f"match --game {game} --pairs {games // 2} --book book --concurrency 2 --out {game} {RANDOM_MOVERS}")
        print(f"{game}: {games / ours.seconds:.0f} games/s")
        settings = {
            "game": "generic",
            "games": games,
            "concurrency": 2,
            "ratinginterval": games,
            "protocol": {"askturn": False, "gameover": "tomove"},
            "openings": {"path": "book", "repeat": True},
            "timecontrol": {"type": "depth", "ply": 1},
            "options": {"Game": game, "Skill": "0"},
            "pgn": {"enabled": False},
            "engines": [{"name": name, "protocol": "UGI", "path": TICTAC} for name in "ab"],
        }
        Path("settings.json").write_text(json.dumps(settings))
        if cutegames:
            theirs = run("--settings settings.json", cutegames)
            print(f"  cutegames: {games / theirs.seconds:.0f} games/s, so {theirs.seconds / ours.seconds:.1f} times")
        else:
            print("  put cutegames on PATH to compare")


def tuning() -> None:
    Path("params.txt").write_text("MoveOverhead, int, 50, 0, 100, 5, 0.002")
    pairs, engine = 2000, "option.Skill=1 depth=1"
    for game in ("two-hard", "trek"):
        common = f"--game {game} --pairs {pairs} --seed 1 --concurrency 2"
        jobs = (f"tune --engine {engine} --params params.txt", f"match --engine --engine --each {engine}")
        rounds = [[run(f"{job} {common} --out {game}-{job[0]}{turn}").seconds for job in jobs] for turn in range(5)]
        tune, match = (2 * pairs / statistics.median(seconds) for seconds in zip(*rounds, strict=True))
        print(f"{game}: tune plays {tune:.0f} games/s, and match {match:.0f}, so {100 * tune / match:.0f}%", flush=True)


def tuned_bot() -> None:
    """Tunes the example bot from a poor C, and confirms it. This Python must have the package installed."""
    Path("params.txt").write_text("C, float, 2, 0, 5, 0.25, 0.02")
    engine = f"cmd={shlex.quote(sys.executable)} arg={ROOT}/bindings/python/examples/mcts_bot.py nodes=200"
    flags = "--game trek --params params.txt --pairs 4000 --concurrency 2 --seed 1 --json"
    tuning = run(f"tune {flags} --engine {engine}")
    tuned = json.loads(tuning.output)
    print(f"after {tuning.seconds:.0f} s: {tuned['params']}", flush=True)
    print(run(f"{tuned['command'].removeprefix('tictac')} --seed 2").output)


def large_league() -> None:
    engines = 200
    games = engines * (engines - 1)
    common = "match --game trek --seed 1 --concurrency 2 --each option.Skill=0 depth=1"
    two = run(f"{common} --out two --pairs {games // 2} --engine --engine")
    many = run(f"{common} --out many --pairs 1 {'--engine ' * engines}")
    costs = [f"{1000 * it.seconds / games:.2f} ms" for it in (many, two)]
    print(f"a game among {engines} engines: {costs[0]}; of two: {costs[1]}; {many.seconds / two.seconds:.2f} times")
    Path("count.sh").write_text('echo >> starts; exec "$1"')
    run(f"{common} cmd=sh arg=count.sh arg={TICTAC} --move-limit 2 --pairs 1 {'--engine ' * engines}")
    print(len(Path("starts").read_text()), "processes were started")


def sandbox() -> None:
    games = 100
    python_bot = f"cmd={sys.executable} arg={ROOT}/scripts/random_bot.py legalmoves=true"
    for name, keys in {"tictac": "option.Skill=0", "Python": python_bot}.items():
        common = f"match --game trek --pairs {games // 2} --engine --engine --each depth=1 {keys}"
        rounds = [[run(f"{common} {key}=on").seconds for key in ("restart", "sandbox")] for _ in range(5)]
        plain, boxed = (1000 * statistics.median(seconds) / games for seconds in zip(*rounds, strict=True))
        print(f"{name}: a game takes {plain:.1f} ms with restart=on, and {boxed:.1f} ms with sandbox=on")


def million_games() -> None:
    for games in (100_000, 1_000_000):
        command = f"match --move-limit 2 --pairs {games // 2} --concurrency 2 --seed 1 --out run {RANDOM_MOVERS}"
        steps = {"play": run(command), "resume": run(command), "report": run("report run")}
        print(
            games, "games:", ", ".join(f"{name} {it.seconds:.1f} s {it.peak_mb:.0f} MB" for name, it in steps.items())
        )


def site() -> None:
    for game in ("two-hard", "trek"):
        run(f"match --game {game} --pairs 5000 --concurrency 2 --seed 1 --out {game} {RANDOM_MOVERS}")
        plain, written = run(f"report {game}"), run(f"report {game} --site {game}-site")
        journal = Path(game, "games.jsonl").stat().st_size
        size = sum(file.stat().st_size for file in Path(f"{game}-site").rglob("*") if file.is_file())
        print(f"{game}: {written.seconds:.1f} s, and {plain.seconds:.1f} s without the site")
        print(f"  {size / 1e6:.1f} MB, which is {size / journal:.1f} times the journal")


def sprt_errors() -> None:
    subprocess.run(["cargo", "test", "--quiet", "--lib", "error_rates", "--", "--nocapture"], cwd=ROOT, check=True)


def resources(process: int) -> str:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process}/status").read_text().splitlines())
    parents = subprocess.run(["ps", "-A", "-o", "ppid="], capture_output=True, text=True, check=True).stdout.split()
    files, children = len(os.listdir(f"/proc/{process}/fd")), parents.count(str(process))
    return f"{status['VmRSS'].strip()}, {status['Threads'].strip()} threads, {files} files, {children} children"


def soak() -> None:
    batch = (
        "setoption name Game value two-hard\nposition startpos moves c3 b2 c4 d4\nplay c3c2\nundo\nquery moves\n"
        "go depth 1\nsetoption name Game value trek\nplay 9,9\nnonsense\nisready\n"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen(TICTAC, stdin=pipe, stdout=pipe, text=True, bufsize=1) as engine:
        assert engine.stdin and engine.stdout
        engine.stdin.write("setoption name Tables value off\n")
        for batches in range(1, 100_001):
            engine.stdin.write(batch)
            next(line for line in engine.stdout if line == "readyok\n")
            if batches in (10_000, 100_000):
                print(f"engine after {10 * batches} commands: {resources(engine.pid)}")

    command = f"match --game two-easy --pairs 100000 --concurrency 2 --out run {RANDOM_MOVERS}"
    with subprocess.Popen([TICTAC, *command.split()], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as host:
        while not Path("run/games.jsonl").exists():
            time.sleep(0.1)
        with open("run/games.jsonl", "rb") as journal:
            played = 0
            for games in (10_000, 100_000):
                while played < games:
                    time.sleep(0.2)
                    played += journal.read().count(b"\n")
                print(f"match after {games} games: {resources(host.pid)}")
        host.terminate()


FIGURES = [scripts, games_a_second, tuning, tuned_bot, large_league, sandbox, million_games, site, sprt_errors, soak]
