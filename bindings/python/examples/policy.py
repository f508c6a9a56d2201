"""Learns a linear policy for two-hard against a random opponent, with REINFORCE, and serves it.

python policy.py train policy.npy
python policy.py serve policy.npy
"""

import argparse

import numpy as np
from numpy.typing import NDArray

import tictac
from tictac.pettingzoo import Observation, env, observe

GAME = "two-hard"
RATE = 0.05
DISCOUNT = 0.9  # so that a quick win is worth more

Weights = NDArray[np.float64]


def chances(weights: Weights, seen: Observation) -> tuple[NDArray[np.intp], Weights]:
    """The legal actions, and the chance that the policy gives to each."""
    actions = np.flatnonzero(seen["action_mask"])
    logits = weights[actions] @ seen["observation"].ravel()
    odds = np.exp(logits - logits.max())
    return actions, odds / odds.sum()


def train(games: int) -> Weights:
    table, random = env(GAME), np.random.default_rng(1)
    weights = np.zeros((table.game.action_count, observe(table.game)["observation"].size))
    for number in range(games):
        table.reset()
        learner, steps = table.possible_agents[number % 2], []
        while table.game.result == "none":
            seen = table.observe(table.agent_selection)
            if table.agent_selection != learner:
                table.step(random.choice(np.flatnonzero(seen["action_mask"])))
                continue
            actions, odds = chances(weights, seen)
            chosen = random.choice(len(actions), p=odds)
            steps.append((actions, (np.arange(len(actions)) == chosen) - odds, seen["observation"].ravel()))
            table.step(actions[chosen])
        for age, (actions, surprise, features) in enumerate(reversed(steps)):
            weights[actions] += RATE * table.rewards[learner] * DISCOUNT**age * np.outer(surprise, features)
    return weights


def serve(weights: Weights) -> None:
    def choose(game: tictac.Game, seconds: float) -> str:
        actions, odds = chances(weights, observe(game))
        return game.action_to_move(actions[odds.argmax()])

    tictac.serve(choose)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["train", "serve"])
    parser.add_argument("file", help="the weights, as a .npy file")
    parser.add_argument("--games", type=int, default=10_000, help="how many games to learn from")
    arguments = parser.parse_args()
    if arguments.job == "train":
        np.save(arguments.file, train(arguments.games))
    else:
        serve(np.load(arguments.file))
