"""What a served bot says to its host."""

import re
import select
import subprocess
import sys

import pytest

import tictac

OPTIONS = """[tictac.Option("Depth", 3, 1, 9), tictac.Option("C", 1.5, 0, 4), tictac.Option("Own Book", False),
    tictac.Option("Net", "")]"""


def talk(choice, commands, options="[]"):
    serve = f"tictac.serve(lambda game, seconds: {choice}, options=(options := {options}))"
    bot = [sys.executable, "-c", f"import pickle, time, tictac; {serve}"]
    return subprocess.run(bot, input=commands, capture_output=True, text=True, timeout=60, check=True).stdout


def test_searchmoves_and_a_finished_game():
    said = talk("game.legal_moves()[-1]", "go searchmoves b3 c3\nplay c3 b2 c4 b3 c2\ngo\n")
    assert said == "bestmove c3\nbestmove none\n"


def test_options_are_declared_checked_and_read():
    check = "[it.value for it in options] == [9, 0.25, True, 'My net.bin'] and 'c3'"
    wanted = ["depth value 9", "C value .25", "own book value TRUE", "Net value My net.bin"]
    refused = ["Depth value 10", "Depth value 2.5", "C value 5", "C value nan", "Own Book value 1", "Dept value 1"]
    said = talk(check, "".join(f"setoption name {it}\n" for it in wanted + refused) + "ugi\ngo\n", OPTIONS)
    assert re.findall(r"error ([\w-]+)", said) == ["bad-value"] * 5 + ["unknown-option"]
    assert said.splitlines()[-6:] == [
        "option name Depth type spin default 3 min 1 max 9",
        "option name C type string default 1.5",
        "option name Own Book type check default false",
        "option name Net type string default <empty>",
        "ugiok",
        "bestmove c3",
    ]


@pytest.mark.parametrize("arguments", ["'A', 1", "'A', 5, 0, 4", "'Seed', 1.0", "'my type', True", "'A', 'a\\nb'"])
def test_an_unsound_option_is_refused(arguments):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        talk("'c3'", "ugi\n", f"[tictac.Option({arguments})]")
    assert "ValueError" in failure.value.stderr and not failure.value.stdout


def test_an_option_is_not_taken_for_its_value():
    option = tictac.Option("Book", False)
    for mistake in (lambda: not option, lambda: option == 0, lambda: option != "calm"):
        pytest.raises(TypeError, mistake).match("value")


def test_the_limits_are_seen_and_reports_reach_the_host():
    choice = "tictac.report(-25.4, depth=tictac.limits().depth, nodes=tictac.limits().nodes, pv=['c3', 'b2']) or 'c3'"
    assert talk(choice, "go depth 2\ngo nodes 70\n").splitlines() == [
        "info depth 2 score cp -25 pv c3 b2",
        "bestmove c3",
        "info score cp -25 nodes 70 pv c3 b2",
        "bestmove c3",
    ]
    assert talk("'c3' if tictac.limits().seconds else 'b2'", "go movetime 99\ngo nodes 1\n").split()[1::2] == [
        "c3",
        "b2",
    ]
    pytest.raises(ValueError, tictac.report, pv=["c3\nbestmove b2"])
    pytest.raises(ValueError, tictac.report, float("nan"))


def test_after_stop_the_bot_answers_or_its_last_report_does():
    assert talk("any(iter(tictac.stopped, True)) or 'd4'", "go infinite\nstop\n") == "bestmove d4\n"
    said = talk("tictac.report(mate=2, pv=['c4']) or time.sleep(600)", "go infinite\nstop\n")
    assert said == "info score mate 2 pv c4\nbestmove c4\n"


def test_a_pickle_keeps_the_hosts_searchmoves():
    assert talk("pickle.loads(pickle.dumps(game)).legal_moves()[-1]", "go searchmoves b3 c3\n") == "bestmove c3\n"


def test_a_busy_bot_answers_isready_stop_and_quit():
    said = talk("time.sleep(600)", "go movetime 600000\nisready\nstop\nquit\n")
    assert re.fullmatch(r"readyok\ninfo string .*\nbestmove b2\n", said)


def test_a_flood_of_commands_waits_in_the_pipe_while_the_bot_thinks():
    bot = [sys.executable, "-c", "import time, tictac; tictac.serve(lambda game, seconds: time.sleep(600))"]
    with subprocess.Popen(bot, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"go movetime 600000\n")
        lines, sent = b"play " + b"x" * 1018 + b"\n", 0
        while sent < 64 << 20 and select.select([], [process.stdin], [], 2)[1]:
            sent += process.stdin.write(lines)
        process.kill()
    assert 16 << 20 <= sent < 20 << 20
