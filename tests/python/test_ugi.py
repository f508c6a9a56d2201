"""The Python client against the real engine. $TICTAC and $MOCK name the binaries."""

import os
import subprocess
import sys
import unittest

import ugi

TICTAC, MOCK = os.environ["TICTAC"], os.environ["MOCK"]


class ClientTest(unittest.TestCase):
    def setUp(self):
        self.engine = ugi.Engine(TICTAC, timeout=60)
        self.addCleanup(self.engine.close)
        self.engine.set_option("Tables", "off")

    def test_a_whole_game_of_each_kind(self):
        for game in ["two-easy", "trek-boxed"]:
            self.engine.set_option("Game", game)
            while move := self.engine.best_move(depth=2):
                self.assertIn(move, self.engine.legal_moves())
                self.engine.play(move)
            self.assertEqual(self.engine.legal_moves(), [])
            self.assertNotEqual(self.engine.state()["result"], "none")

    def test_analysis_ranks_moves_and_can_be_left_early(self):
        self.engine.set_position(moves=["c3", "b2", "c4", "b3"])
        best, second = self.engine.analyse(2, depth=3)
        self.assertEqual((best.pv, best.mate, best.wdl, best.proven, second.rank), (["c2"], 1, (1000, 0, 0), True, 2))
        self.engine.undo(4)
        for line in self.engine.analysis(3, movetime=600_000):
            if line.depth == 3:
                break
        self.assertEqual([line.pv[0] for line in self.engine.analyse(among=["d4", "d4"], depth=1)], ["d4"])

    def test_a_result_by_repetition(self):
        line = ugi.Line.parse("info depth 9 multipv 2 score cp -19988 wdl 0 0 1000 proven repetition pv @c2 @c3")
        self.assertEqual(line, ugi.Line(["@c2", "@c3"], 2, 9, -19988, None, (0, 0, 1000), True, repetition=True))
        line = ugi.Line.parse("info depth 1 score mate 1 wdl 1000 0 0 proven pv c2")
        self.assertEqual(line, ugi.Line(["c2"], 1, 1, None, 1, (1000, 0, 0), True))
        self.assertFalse(line.repetition)

    def test_a_refusal_is_an_exception_and_the_engine_goes_on(self):
        for code, refused in [
            ("illegal-move", lambda: self.engine.play("c3", "c3")),
            ("illegal-move", lambda: self.engine.best_move(among=["a1"])),
            ("bad-argument", lambda: self.engine.query("score")),
            ("bad-value", lambda: self.engine.set_option("Skill", 99)),
        ]:
            with self.assertRaises(ugi.ProtocolError) as caught:
                refused()
            self.assertEqual(caught.exception.code, code)
            self.assertEqual(len(self.engine.legal_moves()), 9)
        self.assertRaises(ValueError, self.engine.play, "c3\nquit")

    def test_an_engine_that_hangs_floods_or_dies(self):
        for fault, error in [
            ("hang", ugi.EngineTimeout),
            ("flood-stdout", ugi.EngineTimeout),
            ("crash", ugi.EngineTerminated),
        ]:
            with ugi.Engine([MOCK, fault], timeout=60) as engine:
                engine.timeout = 60 if fault == "crash" else 0.2
                self.assertRaises(error, engine.best_move, depth=1)
                self.assertRaises(ugi.EngineTerminated, engine.new_game)

    def test_the_terminal_frontend_plays_both_games(self):
        squares = [f"{file}{rank}" for file in "bcd" for rank in "234"]
        points = [f"{x},{y}" for x in range(-13, 15) for y in range(-13, 14)]
        for game, tries in [
            ("two-easy", [*squares, *(f"@{square}" for square in squares)] * 100),
            ("trek", points * 12),
        ]:
            play = [sys.executable, os.path.join(os.path.dirname(ugi.__file__), "play.py"), game, "--engine", TICTAC]
            typed = "\n".join(["moves", "hint", "undo", *tries])
            output = subprocess.run(play, input=typed, capture_output=True, text=True, check=True).stdout
            self.assertRegex(output, r"(?s)Try \S+\n.*The engine plays .*([XO] wins|Drawn)")
