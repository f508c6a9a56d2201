import _thread
import csv
import pickle
import random
import shutil
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest
from conftest import PROJECT, TICTAC

import tictac

DATA = PROJECT / "tests/data"


def test_the_known_positions():
    with open(DATA / "positions.tsv") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    for name, position, fen, result, moves, _ in rows:
        start, _, played = position.partition(" moves ")
        game = tictac.Game(name, None if start == "startpos" else start.removeprefix("fen "), seed=1)
        game.play(*played.split())
        assert (game.fen, game.result, " ".join(game.legal_moves()) or "none") == (fen, result, moves)
    assert len(rows) > 500


def test_a_refusal_names_the_rule_and_changes_nothing():
    game = tictac.Game("two-hard")
    with pytest.raises(ValueError, match="occupied"):
        game.play("c3", "c3")
    for refused in (game.undo, lambda: tictac.Game("chess"), lambda: tictac.Game("trek", "x"), lambda: game.play("")):
        pytest.raises(ValueError, refused)
    assert (game.fen, game.turn) == ("5/5/5/5/5 c3 x 4 4 0", "x")


@pytest.mark.parametrize("name", tictac.RULE_SETS)
def test_copies_and_pickles_go_on_alike(name):
    game, luck = tictac.Game(name), random.Random(1)
    for _ in range(3):
        game.play(luck.choice(game.legal_moves()))
    twins = [game.copy(), pickle.loads(pickle.dumps(game))]
    while moves := game.legal_moves():
        assert [game.action_to_move(game.move_to_action(move)) for move in moves] == moves
        move = luck.choice(moves)
        for each in game, *twins:
            each.play(move)
    assert all(twin.state() == game.state() and twin.key() == game.key() for twin in twins)
    assert game.fen in str(game) and ElementTree.fromstring(game._repr_svg_()).tag.endswith("svg")
    game.undo()
    assert game.result == "none" != twins[0].result and game.key() != twins[0].key()


def test_the_pickles_of_release_1_1_open():
    dealt, shuffled, two = pickle.loads((DATA / "games-v1.pickle").read_bytes())
    assert (dealt.name, dealt.history, dealt.seed) == ("trek-race", ["-1,0", "+m"], 7)
    assert (shuffled.fen, shuffled.seed) == ("xm@-1,0/xf@0,0/od@1,0 o m", None)
    assert (two.history, two.state()["move_limit"]) == (["c3", "b2"], 30)


def test_a_pickle_of_release_1_2_draws_the_tiles_that_it_did():
    game = pickle.loads((DATA / "games-v2.pickle").read_bytes())
    for _ in range(4):
        game.play(game.legal_moves()[0])
    assert " ".join(game.history) == "-1,0 +m -1,-1 +f 0,-1 +f 0,-2 +g -1,-2 +d"


@pytest.mark.parametrize("name", tictac.RULE_SETS)
def test_the_properties_say_what_the_state_does(name):
    game, luck = tictac.Game(name, seed=1, move_limit=40), random.Random(1)
    while True:
        state = game.state()
        if state["kind"] == "trek":
            board = {it["square"]: tictac.Tile(*map(it.get, tictac.Tile._fields)) for it in state["cells"]}
        else:
            board = {it["square"]: it["piece"] for it in state["cells"] if it["piece"]}
        assert (game.board, game.grid) == (board, state.get("grid", {}).get("square"))
        assert [game.points, game.hand, game.bag, game.reserves] == [
            *map(state.get, ["score", "hand", "bag", "reserves"])
        ]
        game.board.clear()
        if not game.legal_moves():
            break
        game.play(luck.choice(game.legal_moves()))


def test_a_seeded_shuffle_repeats_but_does_not_know_the_deal():
    def futures(game):
        seen = []
        for _ in range(20):
            (after := game.copy()).play(move := game.legal_moves()[0])
            game.play(move)
            seen.append((after.hand, game.hand, game.playout(), game.best_move(depth=1, skill=0)))
            game.undo()
        return seen

    one, other = (tictac.Game("trek", "xl@0,0/om@1,0 x f", deal).copy(shuffle=True, seed=5) for deal in (1, 2))
    seen = futures(one)
    assert seen == futures(other) != futures(one.copy(shuffle=True, seed=6)) and one.seed is None
    assert all(len(set(column)) > 1 for column in zip(*seen, strict=True))
    assert futures(pickle.loads(pickle.dumps(other))) == futures(other)
    pytest.raises(ValueError, one.copy, seed=5)


def test_threads_may_share_a_game():
    game, interval = tictac.Game("two-hard"), sys.getswitchinterval()

    def read():
        for _ in range(500):
            assert game.state()["ply"] < 2 and len(game.board) < 2 and game._repr_svg_() and pickle.dumps(game)

    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor() as pool:
            readers = [pool.submit(read) for _ in range(2)]
            while not all(reader.done() for reader in readers):
                game.play("c3")
                game.undo()
            assert [reader.result() for reader in readers] == [None, None]
    finally:
        sys.setswitchinterval(interval)


def test_a_stored_games_plies_line_up():
    for record in tictac.read_games(DATA / "run-v1") + tictac.read_games(DATA / "run-v2"):
        plies = list(record.plies())
        assert [ply.score for ply in plies] == record.scores and all(ply.result == record.result for ply in plies)
        for position, move, _, _ in plies:
            played = len(position.history)
            assert (position.history, move) == (record.moves[:played], record.moves[played])


def test_deals_draws_and_playouts():
    assert len({tictac.Game("trek").fen for _ in range(30)}) > 5
    game = tictac.Game("trek", "xl@0,0/ol@1,0 x f")
    assert game.draws() == [(draw, 0.25) for draw in ("+d", "+f", "+g", "+m")]
    assert {game.playout(seed) for seed in range(50)} == {"p1win", "p2win"} and game.history == []


def test_the_search_finds_a_win_and_lets_another_thread_interrupt_it():
    assert tictac.Game("two-hard", "5/2x2/1ox2/1o3/5 c3 x 2 2").best_move(depth=2) == "c2"
    # A shell's background job starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        tictac.Game("trek").best_move(3600)


@pytest.mark.parametrize("run", ["run-v1", "run-v2"])
def test_the_games_of_a_run_replay(run, host, tmp_path):
    folder = shutil.copytree(DATA / run, tmp_path / run)
    games = tictac.read_games(folder)
    assert len(games) == host("report", run)["games"] > 0
    assert all(game.replay().result == ("none" if game.forfeit else game.result) for game in games)
    journal = folder / "games.jsonl"
    journal.write_bytes(b"\xef\xbb\xbf" + journal.read_bytes().replace(b"\n", b"\r") + b'{"id":9,')
    with pytest.warns(UserWarning, match="torn"):
        assert tictac.read_games(folder) == games


def test_the_client_is_the_same_file():
    assert Path(tictac.ugi.__file__).read_bytes() == (PROJECT / "scripts/ugi.py").read_bytes()
    with tictac.ugi.Engine(TICTAC) as engine:
        assert engine.state() == tictac.Game("two-hard").state()


def test_pgn_goes_both_ways_without_the_seed():
    trek, two = tictac.Game("trek", seed=987654321), tictac.Game("two-easy", move_limit=7)
    for game in trek, two:
        for _ in range(4):
            game.play(game.legal_moves()[0])
    text = trek.pgn(White='Zoë "Z"') + two.pgn()
    assert "987654321" not in text
    assert tictac.Game.from_pgn(text).state() == trek.state()
    assert tictac.Game.from_pgn(text, number=2).state() == two.state()
    assert tictac.Game.from_pgn("1. c3 b2", "two-strict").name == "two-strict"
    with pytest.raises(ValueError, match="no Variant"):
        tictac.Game.from_pgn("1. c3")
    assert tictac.Game.from_pgn('[Kind: "bot"]\n' + text, number=2).state() == two.state()
    illegal = ("1. c3\nc3", "two-hard")
    for refused, cause in [((text, None, 3), "no game 3"), (illegal, "line 2: game 1"), (("",), "no game 1")]:
        with pytest.raises(ValueError, match=cause):
            tictac.Game.from_pgn(*refused)
    with pytest.raises(ValueError, match="FEN"):
        two.pgn(FEN="startpos")
