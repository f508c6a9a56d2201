"""A Monte Carlo tree search bot for both games. It learns which moves lead to won random playouts."""

import math
import random
import time
from dataclasses import dataclass, field

import tictac

SCORE_OF_X = {"p1win": 1.0, "p2win": 0.0, "draw": 0.5, "none": 0.5}


@dataclass
class Node:
    visits: int = 0
    points: float = 0  # for the player who moved here
    children: dict[str, "Node"] = field(default_factory=dict)

    def promise(self, parent_visits: int) -> float:
        return self.points / self.visits + math.sqrt(math.log(parent_visits) / self.visits)


def explore(game: tictac.Game, node: Node) -> float:
    """Walks down the tree to a new node, plays on at random, and returns X's score."""
    # In Trek the tile differs from visit to visit, and so do the legal moves.
    moves, mover = game.legal_moves(), game.turn
    if not moves:
        return SCORE_OF_X[game.result]
    untried = [move for move in moves if move not in node.children]
    move = random.choice(untried) if untried else max(moves, key=lambda m: node.children[m].promise(node.visits))
    child = node.children.setdefault(move, Node())
    game.play(move)
    score = SCORE_OF_X[game.playout()] if untried else explore(game, child)
    game.undo()
    child.visits += 1
    child.points += score if mover == "x" else 1 - score
    return score


def choose(game: tictac.Game, seconds: float) -> str:
    root, deadline = Node(), time.monotonic() + seconds
    while not root.children or time.monotonic() < deadline:
        root.visits += 1
        explore(game, root)
    return max(root.children, key=lambda move: (root.children[move].visits, root.children[move].points))


if __name__ == "__main__":
    tictac.serve(choose)
