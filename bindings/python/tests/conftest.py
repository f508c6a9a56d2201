"""The tests use the installed package. $TICTAC names the binary that hosts its bots."""

import json
import os
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[3]
TICTAC = os.path.abspath(os.environ.get("TICTAC", PROJECT / "target/debug/tictac"))


@pytest.fixture
def host(tmp_path):
    """Runs a subcommand in a scratch folder, and returns its JSON."""

    def run(*arguments):
        done = subprocess.run([TICTAC, *map(str, arguments), "--json"], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    return run
