"""How many mistakes in an engine's rules are found."""

import re
import subprocess

from .common import ROOT, TICTAC, run

REFERENCE = str(ROOT / "target/release/examples/reference-engine")


def mistakes() -> None:
    listed = re.findall(r'\("(.+)", "(.+)"\)', (ROOT / "tests/integration/reference/mistakes.rs").read_text())
    finders = [(["check"], way) for way in ("moves", "perft", "choices")] + [(["test", f"{ROOT}/tests/rules"], "moves")]
    for command, way in finders:
        missed = []
        for mistake, game in listed:
            engine = ["--engine", REFERENCE, "--arg", game, "--arg", mistake, "--arg", way]
            if subprocess.run([TICTAC, *command, *engine], capture_output=True, check=False).returncode != 1:
                missed.append(mistake)
        print(f"{command[0]} by {way}: {len(listed) - len(missed)} of {len(listed)}", *missed, flush=True)
    print(f"check of tictac: {run('check --game two-hard').seconds:.1f} s, and {run('check').seconds:.1f} s for all")


FIGURES = [mistakes]
