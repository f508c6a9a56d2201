import json
import re
import subprocess
import sys

import pytest
from conftest import PROJECT
from pettingzoo.test import api_test, seed_test

import tictac

EXAMPLES = PROJECT / "bindings/python/examples"
PYTHON = f"cmd={sys.executable}"
RANDOM = ["--engine", PYTHON, f"arg={PROJECT}/scripts/random_bot.py", "legalmoves=true"]
GUIDE = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/python.md").read_text(), re.DOTALL)


def talk(choose, commands):
    script = f"import os, tictac\ntictac.serve(lambda game, seconds: {choose})"
    return subprocess.run([sys.executable, "-c", script], input=commands, capture_output=True, text=True, timeout=120)


def score_against_random(host, game, pairs, *bot):
    flags = ["--game", game, "--pairs", pairs, "--seed", 1, "--each", "st=0.03", "timemargin=30000"]
    summary = host("match", *flags, "--engine", "name=bot", PYTHON, *(f"arg={word}" for word in bot), *RANDOM)
    assert not summary["forfeits"]
    return next(row["score"] for row in summary["standings"] if row["name"] == "bot")


def test_the_bot_in_the_guide_is_fit_for_any_host_in_every_rule_set(host, tmp_path):
    (tmp_path / "bot.py").write_text(GUIDE[1])
    checked = host("check", "--engine", sys.executable, "--arg", "bot.py")
    assert checked["fit_for_ugi"] and len(checked["games"]) == 8


def test_the_other_examples_in_the_guide_repeat():
    for source in GUIDE[0], GUIDE[-1]:
        assert len({subprocess.check_output([sys.executable, "-c", source], text=True) for _ in range(2)} - {""}) == 1


def test_the_guides_engine_passes_its_own_baseline(host, tmp_path):
    (tmp_path / "bot.py").write_text(GUIDE[2])
    suite = [
        "suite",
        PROJECT / "examples/suites/trek.epd",
        "--engine",
        sys.executable,
        "--arg",
        "bot.py",
        "--nodes",
        20,
    ]
    (tmp_path / "before.json").write_text(json.dumps(host(*suite, "--option", "Risk=2")))
    host(*suite, "--option", "Risk=2", "--baseline", "before.json", "--jobs", 2)


@pytest.mark.parametrize("game", ["two-hard", "trek"])
def test_the_tree_search_repeats_at_a_node_limit_and_its_match_stores_scores(game, host, tmp_path):
    each = ["--each", PYTHON, f"arg={EXAMPLES}/mcts_bot.py", "nodes=60", "--engine", "--engine", "option.C=0.3"]
    runs = []
    for out in "ab":
        host("match", "--game", game, "--pairs", 1, "--seed", 1, "--out", out, *each)
        runs.append([(it.moves, it.scores, it.depths) for it in tictac.read_games(tmp_path / out)])
    (moves, scores, depths), (other_moves, _, _) = runs[0]
    assert runs[0] == runs[1] and moves != other_moves and all(scores) and all(depths)


def test_a_stray_print_does_not_reach_the_protocol():
    done = talk("(print('bestmove a1'), os.system('echo bestmove a2'), 'c3')[2]", "go\n")
    assert done.stdout == "bestmove c3\n" and "a1" in done.stderr and "a2" in done.stderr


def test_a_fault_shows_its_traceback():
    for choose, cause in [("1 / 0", "ZeroDivisionError"), ("'a1'", "outside the grid"), ("None", "TypeError")]:
        done = talk(choose, "go\n")
        assert done.returncode == 1 and "Traceback" in done.stderr and cause in done.stderr and not done.stdout


def test_the_bot_cannot_foresee_the_deal():
    peek = "[(g := game.copy()).play('0,1') or g.fen for _ in range(60)]"
    done = talk(f"print(game.seed, len(set({peek})) > 2) or '0,1'", "setoption name Game value trek\ngo\n")
    assert done.stderr == "None True\n"


@pytest.mark.parametrize("game", ["two-hard", "trek"])
def test_the_tree_search_beats_the_random_bot(game, host):
    assert score_against_random(host, game, 15, EXAMPLES / "mcts_bot.py") > 66


def test_a_trained_policy_beats_the_random_bot(host, tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "policy.py", "train", "policy.npy"], cwd=tmp_path, check=True)
    assert score_against_random(host, "two-hard", 150, EXAMPLES / "policy.py", "serve", "policy.npy") > 62


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", tictac.RULE_SETS)
def test_the_environment_passes_pettingzoos_own_tests(name):
    api_test(tictac.pettingzoo.env(name), num_cycles=300)
    seed_test(lambda: tictac.pettingzoo.env(name))


def test_each_reset_deals_anew():
    env = tictac.pettingzoo.env("trek")
    env.reset(seed=1)
    assert len({env.reset() or env.game.seed for _ in range(20)}) == 20
