"""The Python client against the real engine. $TICTAC and $MOCK name the binaries."""

import os
import signal
import subprocess
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import ugi

TICTAC, MOCK = os.environ["TICTAC"], os.environ["MOCK"]
FOR_EVER = 600_000


def scripted(*lines):
    return ugi.Engine([sys.executable, os.path.join(os.path.dirname(__file__), "scripted_engine.py"), *lines], 60)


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

    def test_a_referee(self):
        self.engine.set_pgn(
            '\ufeff[White "a;  b"]\r\n[Variant "two-easy"]\r\n%x\r\n1. c3 ; b4\r\nb2 {;}\r\n2. c4 *\r\n'
        )
        self.engine.set_tag("Black", "Zoë")
        self.engine.play_best_move("bestmove b3 ponder c2")
        self.assertRaises(ugi.ProtocolError, self.engine.play_best_move, None)
        self.engine.end("p2win", "illegal-move")
        self.assertRegex(self.engine.query("pgn"), r'White "a;  b"\] \[Black "Zoë".*easy.* 1\. c3 b2 2\. c4 b3 0-1$')

    def test_a_tables_draw(self):
        line = ugi.Line.parse("info depth 1 score cp 0 wdl 1 998 1 table pv c3b4")
        self.assertEqual(line, ugi.Line(["c3b4"], 1, 1, 0, None, (1, 998, 1), False, table=True))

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

    def test_an_analysis_that_is_put_aside_keeps_its_lines_and_the_engine(self):
        analysis = self.engine.analysis(2, depth=3)
        next(analysis)
        with ThreadPoolExecutor() as pool:
            # A call from another thread waits for the search to end.
            pool.submit(self.engine.play, "c3").result()
        self.assertEqual(len(self.engine.analyse(depth=2)), 1)
        self.assertEqual([(line.depth, line.rank) for line in analysis][-1], (3, 2))
        self.assertEqual(len(self.engine.legal_moves()), 8)

    def test_calls_between_the_lines_of_a_finished_analysis(self):
        with scripted("info depth 1 pv c3", "info depth 2 pv d4", "bestmove d4") as engine:
            analysis = engine.analysis(movetime=100)
            self.assertEqual((next(analysis).pv, engine.query("fen")), (["c3"], "fen"))
            self.assertEqual([line.pv for line in analysis], [["d4"]])
            self.assertEqual(engine.best_move(), "d4")

    def test_a_question_leaves_an_analysis_running_and_a_change_stops_it(self):
        self.engine.set_option("Game", "trek")
        analysis = self.engine.analysis(2, movetime=FOR_EVER)
        for line in analysis:
            self.assertIn(line.pv[0], self.engine.legal_moves())
            self.assertRaises(ugi.ProtocolError, self.engine.query, "nonsense")
            if line.depth == 4:
                break
        self.engine.set_option("Game", "two-hard")
        self.assertEqual(self.engine.best_move(among=["d4"], depth=1), "d4")
        self.assertRaisesRegex(ugi.EngineError, "later call", list, analysis)

    def test_a_search_on_one_thread_lets_others_ask_and_stop_it(self):
        self.engine.set_option("Game", "trek")
        moves = self.engine.legal_moves()
        for limits in [{"movetime": FOR_EVER}, {"infinite": True}]:
            with ThreadPoolExecutor() as pool:
                search = pool.submit(self.engine.best_move, **limits)
                while not self.engine._dispatcher._search:
                    self.assertEqual(self.engine.legal_moves(), moves)
                # This one waits for the search, and must not hold up the questions.
                change = pool.submit(self.engine.new_game) if "movetime" in limits else search
                for _ in range(20):
                    self.assertEqual(self.engine.state()["turn"], "x")
                    self.assertRaises(ugi.ProtocolError, self.engine.query, "nonsense")
                self.assertFalse(search.done() or change.done())
                self.engine.stop()
                self.assertIn(search.result(), moves)
        self.engine.stop()
        self.assertEqual(self.engine.analyse(depth=3)[0].depth, 3)

    def test_pondering_waits_for_nothing_and_ends_with_the_next_change(self):
        self.engine.set_option("Skill", 0)
        for move in ["c3", "b2", "c4", "b3", "c2"]:
            self.engine.ponder()
            self.assertIn(move, self.engine.legal_moves())
            self.engine.play(move)
        self.engine.ponder()
        self.assertIsNone(self.engine.best_move(depth=1))

    def test_stop_ends_an_analysis_without_an_error(self):
        for lines in [1, 3]:
            for _ in self.engine.analysis(lines, infinite=True):
                self.engine.stop()
        self.assertEqual(len(self.engine.analyse(depth=1)), 1)

    def test_a_searchs_error_never_goes_to_a_question(self):
        with scripted("0.3", "info string error illegal-move: late", "bestmove none") as engine:
            with ThreadPoolExecutor() as pool:
                search = pool.submit(engine.best_move)
                while not search.done():
                    self.assertEqual(engine.query("fen"), "fen")
                self.assertRaises(ugi.ProtocolError, search.result)

    def test_an_error_in_a_bots_own_words_does_not_cost_its_move(self):
        with scripted("info string error could not open book", "bestmove c3") as engine:
            self.assertEqual(engine.best_move(), "c3")

    @unittest.skipIf(os.name != "posix", "it needs process groups")
    def test_closing_ends_what_a_wrapper_has_started(self):
        # The child holds the standard error, so the run ends only when the child does.
        script = "import ugi; ugi.Engine(['sh', '-c', 'read _; sleep 600 & echo ugiok; wait']).close(0)"
        self.assertEqual(subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60).returncode, 0)

    def test_threads_get_their_own_answers(self):
        moves = self.engine.legal_moves()

        def ask(move):
            return {(self.engine.best_move(among=[move], depth=1), self.engine.result()) for _ in range(30)}

        with ThreadPoolExecutor(len(moves)) as pool:
            self.assertEqual(list(pool.map(ask, moves)), [{(move, "none")} for move in moves])
        with scripted() as engine, ThreadPoolExecutor(8) as pool:
            questions = list(map(str, range(500)))
            self.assertEqual(list(pool.map(engine.query, questions)), questions)

    def test_a_plain_command_leaves_nothing_for_the_next_call(self):
        self.engine.command("isready")
        with self.assertRaisesRegex(ValueError, "cannot search"):
            self.engine.command("go infinite searchmoves b2")
        self.assertEqual((self.engine.best_move(among=["d4"], depth=1), self.engine.result()), ("d4", "none"))

    def test_only_progress_restarts_the_wait(self):
        def search(report):
            with scripted(*(line for n in range(25) for line in (report.format(n), "0.1")), "bestmove c3") as engine:
                engine.timeout = 1.5
                try:
                    return engine.best_move(depth=8)
                except ugi.EngineTimeout:
                    return "late"

        reports = ["info depth {}", "info depth 1 nodes {}", "info depth 1 nodes 1 time {}", "info string depth {}"]
        with ThreadPoolExecutor(len(reports)) as pool:
            self.assertEqual(list(pool.map(search, reports)), ["c3", "c3", "late", "late"])

    def test_tabs_are_spaces_and_a_bound_is_no_score(self):
        exact, bound = "info\tdepth 1\tscore cp 5\tpv\tc3\tb2", "info depth 2 score cp 900 lowerbound pv d4 nodes 9"
        with scripted(exact, bound, "bestmove\tc3") as engine:
            self.assertEqual((engine.name, engine.options), ("Scripted", {"My Book": "check"}))
            lines = [(line.pv, line.cp, line.bound) for line in engine.analysis()]
            self.assertEqual(lines, [(["c3", "b2"], 5, None), (["d4"], None, "lowerbound")])
            self.assertEqual([line.cp for line in engine.analyse()], [5])

    @unittest.skipIf(os.name != "posix", "it sends signals")
    def test_a_script_goes_on_after_an_interruption(self):
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        self.engine.set_option("Game", "trek")
        with self.assertRaises(KeyboardInterrupt):
            threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
            self.engine.analyse(3, movetime=FOR_EVER)
        self.assertEqual(len(self.engine.analyse(depth=1)), 1)
        with scripted() as engine:
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
                while True:
                    engine.query("slow")
            self.assertEqual(engine.query("next"), "next")

    @unittest.skipIf(os.name != "posix", "it sends signals")
    def test_ctrl_c_in_a_terminal_spares_the_engine(self):
        script = (
            "import os, signal, sys, ugi; engine = ugi.Engine(sys.argv[1]); "
            "signal.signal(signal.SIGINT, lambda *_: None); os.killpg(0, signal.SIGINT); print(engine.result())"
        )
        run = subprocess.run([sys.executable, "-c", script, TICTAC], capture_output=True, start_new_session=True)
        self.assertEqual(run.stdout, b"none\n", run.stderr)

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
