#!/usr/bin/env python3
"""A bot that knows no rules. Enter it with legalmoves=true, and improve choose()."""

import random
import sys


def choose(position: list[str], legal_moves: list[str]) -> str:
    return random.choice(legal_moves)


position: list[str] = []
for line in sys.stdin:
    match line.split():
        case ["ugi"]:
            print("id name Random bot\noption name Game type string default any\nugiok", flush=True)
        case ["isready"]:
            print("readyok", flush=True)
        case ["position", *words]:
            position = words
        case ["go", *words] if "searchmoves" in words:
            print("bestmove", choose(position, words[words.index("searchmoves") + 1 :]), flush=True)
        case ["quit"]:
            break
