"""What a served bot says to its host."""

import re
import select
import subprocess
import sys


def talk(choice, commands):
    bot = [sys.executable, "-c", f"import time, tictac; tictac.serve(lambda game, seconds: {choice})"]
    return subprocess.run(bot, input=commands, capture_output=True, text=True, timeout=60, check=True).stdout


def test_searchmoves_and_a_finished_game():
    said = talk("game.legal_moves()[-1]", "go searchmoves b3 c3\nplay c3 b2 c4 b3 c2\ngo\n")
    assert said == "bestmove c3\nbestmove none\n"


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
