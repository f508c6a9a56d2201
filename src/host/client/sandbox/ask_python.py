"""Prints this Python's program, its user base, and then each path that it may import from."""

# ruff: noqa: E402
import sys

# The current folder may be a stranger's, and this runs outside any sandbox.
sys.path[:] = [path for path in sys.path if path]

import site
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

print(sys.executable, site.getuserbase(), *sys.path, sep="\n")

# A virtual environment may be made in a folder that holds other things too, so only these parts of it are named.
for top in (sys.prefix, sys.base_prefix):
    print(f"{top}/lib", f"{top}/lib64", f"{top}/pyvenv.cfg", sep="\n")

# What `pip install -e` has installed may be found by a hook, and so lie outside sys.path.
hooks = [module for name, module in sys.modules.items() if name.startswith("__editable__")]
editable = {name for hook in hooks for name in getattr(hook, "MAPPING", ())}
for origin in (origin for folder in sys.path for origin in Path(folder).glob("*.dist-info/direct_url.json")):
    with suppress(OSError):
        if b'"editable"' in origin.read_bytes():
            editable.add(origin.parent.name.split("-")[0])
for name in editable:
    with suppress(Exception):
        if spec := find_spec(name):
            print(*(spec.submodule_search_locations or [spec.origin or ""]), sep="\n")
