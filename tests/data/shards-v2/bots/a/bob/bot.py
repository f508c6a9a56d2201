import sys

for words in map(str.split, sys.stdin):
    if words[0] in ("ugi", "isready", "go"):
        print({"ugi": "ugiok", "isready": "readyok", "go": f"bestmove {words[-1]}"}[words[0]], flush=True)
