import json
import shutil
import tempfile
import unittest
from pathlib import Path

from tictac import read_games

DATA = Path(__file__).parents[3] / "tests/data"


class RunTest(unittest.TestCase):
    def read(self, change):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(DATA / "run-v2/match.json", folder)
            Path(folder, "games.jsonl").write_bytes(change((DATA / "run-v2/games.jsonl").read_bytes()))
            return read_games(folder)

    def test_both_formats_replay_without_dropped_engines(self):
        old, new = read_games(DATA / "run-v1"), read_games(DATA / "run-v2")
        self.assertEqual((len(old), len(new), {game.x for game in new}), (6, 12, {"a", "c", "late"}))
        for game in old + new:
            self.assertEqual(game.replay().result, "none" if game.forfeit else game.result)

    def test_a_game_from_another_seed_does_not_count_in_the_first_format(self):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(DATA / "run-v1/match.json", folder)
            first, *rest = (DATA / "run-v1/games.jsonl").read_text().splitlines()
            foreign = json.loads(first) | {"fen": "xl@0,0/ol@1,0 x f", "moves": []}
            Path(folder, "games.jsonl").write_text("\n".join([*rest, json.dumps(foreign)]))
            with self.assertWarnsRegex(UserWarning, "another seed"):
                self.assertEqual(len(read_games(folder)), 5)

    def test_a_folder_with_no_run(self):
        self.assertRaisesRegex(FileNotFoundError, "no match.json", read_games, DATA)

    def test_a_file_as_people_save_it(self):
        games = read_games(DATA / "run-v2")
        for change in [
            lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"),
            lambda text: text.replace(b"\n", b"\r"),
            lambda text: text + b"\n# again\n" + text,
        ]:
            self.assertEqual(self.read(change), games)
        foreign = json.dumps(vars(games[0]) | {"seed": 2, "moves": []}).encode() + b"\n"
        for words, change in [("torn", lambda text: text + text[:99] + b"\0"), ("seed", lambda text: foreign + text)]:
            with self.assertWarnsRegex(UserWarning, words):
                self.assertEqual(self.read(change), games)
        self.assertRaisesRegex(ValueError, "jsonl:1:", self.read, lambda text: text[:99] + b"\n" + text)
        self.assertRaisesRegex(ValueError, "not a game", self.read, lambda text: text.rstrip()[:-1] + b",}")
        self.assertRaisesRegex(ValueError, "jsonl:1:", self.read, lambda text: text.replace(b":200,", b':"200",'))
        self.assertRaisesRegex(ValueError, "UTF-16", self.read, lambda text: text.decode().encode("utf-16"))
