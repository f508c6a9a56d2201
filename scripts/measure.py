#!/usr/bin/env python3
"""Measures the figures in docs/performance.md again, on Linux. All of them take about an hour."""

import argparse
import os
import subprocess
import sys
import tempfile

from figures import classes, common, hosts, review, rules, trek, two


def engine() -> None:
    subprocess.run(["cargo", "bench", "--quiet", "--bench", "engine"], cwd=common.ROOT, check=True)


def page() -> None:
    subprocess.run(
        ["node", "benches/page.mjs"], cwd=common.ROOT, env={**os.environ, "TICTAC": common.TICTAC}, check=True
    )


def webassembly() -> None:
    """Needs `npm run build` in bindings/js first."""
    subprocess.run(["node", "bindings/js/bench.js", common.TICTAC], cwd=common.ROOT, check=True)


def python() -> None:
    """Needs the package and its peers to be installed; bench.py names them."""
    subprocess.run([sys.executable, "bindings/python/bench.py"], cwd=common.ROOT, check=True)


FIGURES = [
    engine,
    *hosts.FIGURES,
    *classes.FIGURES,
    *rules.FIGURES,
    *two.FIGURES,
    *trek.FIGURES,
    *review.FIGURES,
    page,
    webassembly,
    python,
]


def main() -> None:
    by_name = {figure.__name__: figure for figure in FIGURES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these, of: {', '.join(by_name)}")
    names = parser.parse_args().names or list(by_name)
    if unknown := set(names) - set(by_name):
        parser.error(f"there is no figure {unknown.pop()}")
    if "TICTAC" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "--bins", "--examples"], cwd=common.ROOT, check=True)
    for name in names:
        print(f"== {name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            by_name[name]()
            os.chdir(common.ROOT)


if __name__ == "__main__":
    main()
