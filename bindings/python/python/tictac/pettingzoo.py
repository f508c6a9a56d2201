"""The games as PettingZoo environments. It needs the extra `pettingzoo`."""

from __future__ import annotations

import operator
import random
import warnings
from typing import Any, SupportsIndex

try:
    import numpy as np
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}; install tictac with its extra, as tictac[pettingzoo]") from error

from ._native import Game

__all__ = ["Environment", "env", "observe"]

Observation = dict[str, NDArray[np.int8]]

_X, _O = _AGENTS = ("player_0", "player_1")
_REWARD_OF_X = {"p1win": 1.0, "p2win": -1.0, "draw": 0.0}
_INT8 = np.dtype(np.int8)


def observe(game: Game) -> Observation:
    """What the environment would show the side to move. A served policy gets its input from this."""
    return _observe(game, game.turn == "x")


def _observe(game: Game, as_x: bool) -> Observation:
    planes, mask = game._observe(as_x)
    return {"observation": np.ndarray(game._shape, _INT8, planes), "action_mask": np.frombuffer(mask, _INT8)}


class Environment(AECEnv[str, Observation, SupportsIndex | None]):
    """A game between `player_0`, who is X, and `player_1`. `game` is the Game in progress.

    The winner is rewarded with 1 and the loser with -1. An action that the mask rules out ends the game, with -1 for
    the agent that took it. The move limit truncates a game.
    """

    def __init__(self, name: str, render_mode: str | None = None, move_limit: int = 200) -> None:
        self.metadata = {"name": f"tictac_{name}_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode must be ansi, human or None, not {render_mode!r}")
        self.render_mode = render_mode
        self.game = Game(name, move_limit=move_limit)
        self.possible_agents = list(_AGENTS)
        self.agents = []
        self.action_spaces = {agent: spaces.Discrete(self.game.action_count) for agent in _AGENTS}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict({key: spaces.Box(0, 1, part.shape, np.int8) for key, part in observe(self.game).items()})
            for agent in _AGENTS
        }
        self._move_limit = move_limit
        self._deals: random.Random | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a game with a new deal. A `seed` fixes this deal and those of the resets that follow."""
        if seed is not None:
            self._deals = random.Random(operator.index(seed))
        deal = self._deals.getrandbits(64) if self._deals else None
        self.game = Game(self.game.name, seed=deal, move_limit=self._move_limit)
        self.agents = list(_AGENTS)
        self.agent_selection = _X
        self.rewards = {_X: 0.0, _O: 0.0}
        self._cumulative_rewards = {_X: 0.0, _O: 0.0}
        self.terminations = {_X: False, _O: False}
        self.truncations = {_X: False, _O: False}
        self.infos = {_X: {}, _O: {}}

    def observe(self, agent: str) -> Observation:
        return _observe(self.game, agent == _X)

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise RuntimeError("no game is in progress; call reset() first")
        agent, game = self.agent_selection, self.game
        if self.terminations[agent] or self.truncations[agent]:
            return self._was_dead_step(action)
        if action is None:
            raise ValueError(f"{agent} is to move, so its action cannot be None")
        try:
            game._play_action(action)
        except ValueError as refusal:
            if not 0 <= operator.index(action) < game.action_count:
                raise
            warnings.warn(f"{agent} loses by an illegal action: {refusal}", stacklevel=2)
            self._finish({_X: 0.0, _O: 0.0, agent: -1.0})
        if (result := game.result) != "none":
            self._finish({_X: _REWARD_OF_X[result], _O: 0.0 - _REWARD_OF_X[result]})
        self.agent_selection = _O if agent == _X else _X
        if self.render_mode == "human":
            self.render()

    def _finish(self, rewards: dict[str, float]) -> None:
        self.rewards, self._cumulative_rewards = rewards, dict(rewards)
        ended = self.truncations if self.game.reason == "move-limit" else self.terminations
        ended.update({_X: True, _O: True})

    def render(self) -> str | None:
        """Prints the game's diagram in the mode `human`, and otherwise returns it."""
        if self.render_mode != "human":
            return str(self.game)
        print(self.game)
        return None

    def close(self) -> None:
        pass


def env(name: str, render_mode: str | None = None, move_limit: int = 200) -> Environment:
    """An AEC environment for a rule set. Its observations are `{"observation": array, "action_mask": array}`."""
    return Environment(name, render_mode, move_limit)
