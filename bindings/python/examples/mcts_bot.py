"""A Monte Carlo tree search bot for both games. It learns which moves lead to won random playouts."""

import math
import random
import time
from dataclasses import dataclass, field

import tictac

C = tictac.Option("C", 1.0, min=0.0)  # how much to explore
SCORE_OF_X = {"p1win": 1.0, "p2win": 0.0, "draw": 0.5, "none": 0.5}


@dataclass
class Node:
    visits: int = 0
    points: float = 0  # for the player who moved here
    children: dict[str, "Node"] = field(default_factory=dict)

    def promise(self, parent_visits: int) -> float:
        return self.points / self.visits + C.value * math.sqrt(math.log(parent_visits) / self.visits)

    def favourite(self) -> tuple[str, "Node"]:
        return max(self.children.items(), key=lambda item: (item[1].visits, item[1].points))

    def depth(self) -> int:
        return 1 + self.favourite()[1].depth() if self.children else 0


def explore(game: tictac.Game, node: Node, luck: random.Random) -> float:
    """Walks down the tree to a new node, plays on at random, and returns X's score."""
    # In Trek the tile differs from visit to visit, and so do the legal moves.
    moves, mover = game.legal_moves(), game.turn
    if not moves:
        return SCORE_OF_X[game.result]
    untried = [move for move in moves if move not in node.children]
    move = luck.choice(untried) if untried else max(moves, key=lambda m: node.children[m].promise(node.visits))
    child = node.children.setdefault(move, Node())
    game.play(move)
    score = SCORE_OF_X[game.playout()] if untried else explore(game, child, luck)
    game.undo()
    child.visits += 1
    child.points += score if mover == "x" else 1 - score
    return score


def choose(game: tictac.Game, seconds: float) -> str:
    # All chance comes from the position, so a node limit gives the same move every time.
    luck = random.Random(game.fen)
    game = game.copy(shuffle=True, seed=luck.getrandbits(64))
    root, limits = Node(), tictac.limits()
    deadline = math.inf if limits.nodes and not limits.seconds else time.monotonic() + seconds
    while not root.visits or (root.visits != limits.nodes and time.monotonic() < deadline and not tictac.stopped()):
        root.visits += 1
        explore(game, root, luck)
    move, best = root.favourite()
    odds = (best.points + 0.5) / (best.visits - best.points + 0.5)
    tictac.report(100 * math.log(odds), depth=root.depth(), nodes=root.visits, pv=[move])
    return move


if __name__ == "__main__":
    tictac.serve(choose, options=[C])
