//! `tictac.Game`. The comments on its methods are its docstrings.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyList, PyString, PyTuple, PyType};
use tictac::game::{self, Outcome, Setup, Side};
use tictac::pgn::{self, Pgn};
use tictac::search::Limits;

use crate::position::{self, side_name, terrain_name};
use crate::table::{Allowed, Chance, Table};
use crate::words::{board_square, word};
use crate::{arrays, fresh_seed, lock, read_seed, refusal, search, whole_number};

const LARGEST_MOVE_LIMIT: u64 = 1_000_000_000;
const FULL_SKILL: i64 = 20;

/// A game of Tic Tac Two or Trek, under the rule set `name`, which is one of `RULE_SETS`.
///
/// It begins at `fen`, or else at the start. Trek's tiles are dealt from the seed in the FEN, or else from `seed`; with
/// neither, the deal is new. Tic Tac Two is drawn after `move_limit` plies, unless that is 0.
///
/// Whatever is refused raises a ValueError that names the rule, and changes nothing. Games compare by identity; `key()`
/// stands for the position in a dict.
#[pyclass(module = "tictac", frozen)]
pub(crate) struct Game(Mutex<Table>);

/// What `pickle` keeps beside the arguments of the constructor: the moves, whether the game is shuffled, the state of its
/// seeded chance, and a host's `searchmoves`. Release 1.1 kept only the first two.
type Progress = (String, bool, Option<u64>, Option<Allowed>);
type Arguments = (&'static str, String, u64, u32);

impl From<Table> for Game {
    fn from(table: Table) -> Self {
        Self(Mutex::new(table))
    }
}

impl Game {
    /// Python may switch threads whenever it runs code or makes a container, so neither may happen while this is held.
    fn table(&self) -> MutexGuard<'_, Table> {
        lock(&self.0)
    }

    fn read<T>(&self, reader: impl FnOnce(&game::Game) -> T) -> T {
        reader(&self.table().game)
    }

    fn seed_for(&self, given: Option<&Bound<PyAny>>) -> PyResult<u64> {
        read_seed(given)?.map_or_else(|| self.table().next_seed(), Ok)
    }

    fn read_action(&self, action: &Bound<PyAny>) -> PyResult<u64> {
        whole_number("an action", action, self.action_count() as u64 - 1)
    }
}

fn text<'a>(word: &'a Bound<PyAny>) -> PyResult<&'a str> {
    let wrong_type = |_| PyTypeError::new_err(format!("a move is a str, such as one of legal_moves(), not {word:?}"));
    let text = word.cast::<PyString>().map_err(wrong_type)?.to_str()?;
    if text.trim().is_empty() { Err(refusal("a move cannot be blank")) } else { Ok(text) }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (name, fen=None, seed=None, move_limit=200))]
    fn new(name: &str, fen: Option<&str>, seed: Option<&Bound<PyAny>>, move_limit: i128) -> PyResult<Self> {
        if !(0..=LARGEST_MOVE_LIMIT.into()).contains(&move_limit) {
            return Err(refusal(format!("move_limit must be from 0 to {LARGEST_MOVE_LIMIT}, not {move_limit}")));
        }
        let setup = Setup::new(name.parse().map_err(refusal)?);
        let setup = setup.with_seed(read_seed(seed)?.map_or_else(fresh_seed, Ok)?).with_move_limit(move_limit as u32);
        let game = game::Game::from_position(setup, fen, "");
        Ok(Table::dealt(game.map_err(refusal)?).into())
    }

    /// The game in some PGN, after the last move of its main line.
    ///
    /// `number` chooses among several games, from 1. `name` is the rule set of a game that names none.
    #[staticmethod]
    #[pyo3(signature = (text, name=None, number=1))]
    fn from_pgn(text: &str, name: Option<&str>, number: i64) -> PyResult<Self> {
        let mut games = (1..=number).zip(pgn::read(text, name.map(str::parse).transpose().map_err(refusal)?));
        let found = games.find(|&(place, _)| place == number);
        let (_, found) = found.ok_or_else(|| refusal(format!("the PGN has no game {number}")))?;
        let found = found.map_err(|why| {
            let hint = if why.lacks_rule_set() { "; the argument name gives the rule set" } else { "" };
            refusal(format!("line {why}{hint}"))
        })?;
        let seed = found.seed().map_or_else(fresh_seed, Ok)?;
        Ok(Table::dealt(found.game().dealing_from(seed)).into())
    }

    /// The game so far as PGN, with every draw and never the seed. Keywords are tags, as in `White="Ada"`.
    #[pyo3(signature = (**tags))]
    fn pgn(&self, tags: Option<&Bound<PyDict>>) -> PyResult<String> {
        let mut written = self.read(Pgn::of);
        for (name, value) in tags.into_iter().flatten() {
            let (name, value) = (name.to_string(), value.to_string());
            written.set_tag(&name, &value);
            written.tag(&name).ok_or_else(|| refusal(format!("the tag {name} cannot be set")))?;
        }
        Ok(written.to_string())
    }

    /// The name of the rule set.
    #[getter]
    fn name(&self) -> &'static str {
        self.read(|game| game.rule_set().name())
    }

    /// The position as a FEN, never with a seed.
    #[getter]
    fn fen(&self) -> String {
        self.read(game::Game::fen)
    }

    /// The side to move: "x" or "o".
    #[getter]
    fn turn<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        side_name(py, self.read(game::Game::turn)).clone()
    }

    /// What stands on each square that is not empty, by the square's name: "x" or "o", or in Trek a `Tile`.
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        match self.read(|game| (game.two().copied(), game.trek().map(|position| position.tiles()))) {
            (Some(two), _) => position::pieces(py, two),
            (None, tiles) => position::tiles(py, tiles.unwrap_or_default()),
        }
    }

    /// In Trek, what each side's fires are worth now, as in `{"x": 6, "o": 0}`.
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let points = self.read(|game| game.trek().map(|position| Side::BOTH.map(|side| position.points(side))));
        points.map(|points| position::by_side(py, points)).transpose()
    }

    /// In Trek, the terrain of the tile that is to be laid, until the game is over.
    #[getter]
    fn hand<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyString>> {
        self.read(|game| game.trek()?.hand()).map(|terrain| terrain_name(py, terrain).clone())
    }

    /// In Trek, how many tiles of each terrain are still to be drawn.
    #[getter]
    fn bag<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        self.read(|game| Some(game.trek()?.undrawn())).map(|bag| position::bag(py, bag)).transpose()
    }

    /// In Tic Tac Two, the square at the centre of the grid.
    #[getter]
    fn grid<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyString>> {
        self.read(|game| Some(game.two()?.grid())).map(|centre| board_square(py, centre))
    }

    /// In Tic Tac Two, how many pieces each side has yet to add, as in `{"x": 3, "o": 4}`.
    #[getter]
    fn reserves<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let reserves = self.read(|game| game.two().map(|position| Side::BOTH.map(|side| position.reserve(side))));
        reserves.map(|reserves| position::by_side(py, reserves)).transpose()
    }

    /// "p1win" if X has won, "p2win" if O has, "draw", or "none" while the game goes on.
    #[getter]
    fn result<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        match self.read(game::Game::outcome) {
            None => pyo3::intern!(py, "none").clone(),
            Some(outcome) => PyString::new(py, outcome.result()),
        }
    }

    /// The rule that ended the game, such as "line" or "points", or None.
    #[getter]
    fn reason(&self) -> Option<&'static str> {
        self.read(game::Game::outcome).map(|outcome| outcome.reason().name())
    }

    /// The seed that deals the tiles, or None if the game is shuffled.
    #[getter]
    fn seed(&self) -> Option<u64> {
        let table = self.table();
        matches!(table.chance, Chance::Dealt).then(|| table.game.seed())
    }

    /// The moves and draws that have been played.
    #[getter]
    fn history(&self) -> Vec<String> {
        self.read(game::Game::move_list)
    }

    /// A 64-bit hash of the rule set and the position, with the tile in hand, for a transposition table.
    ///
    /// It leaves out the moves that led here, so it knows nothing of repetition or the move limit.
    fn key(&self) -> u64 {
        self.read(game::Game::key)
    }

    /// The legal moves, sorted. A finished game has none.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let moves = self.table().moves();
        PyList::new(py, moves.into_iter().map(|mv| word(py, mv)))
    }

    /// Plays moves such as "c3" or "0,1": all of them, or none.
    ///
    /// In Trek the next tile is then dealt. A draw such as "+m" puts that tile in the hand instead.
    #[pyo3(signature = (*moves))]
    fn play(&self, moves: &Bound<PyTuple>) -> PyResult<()> {
        let play = |words: &str| self.table().for_move()?.play_all(words).map_err(refusal);
        if moves.len() == 1 {
            return play(text(&*moves.get_borrowed_item(0)?)?);
        }
        let moves: Vec<_> = moves.iter().collect();
        let words = moves.iter().map(text).collect::<PyResult<Vec<_>>>()?;
        play(&words.join(" "))
    }

    /// Takes back moves, each with the draw that followed it.
    #[pyo3(signature = (plies=1))]
    fn undo(&self, plies: i64) -> PyResult<()> {
        let game = &mut self.table().game;
        if usize::try_from(plies).is_ok_and(|plies| game.undo(plies)) {
            return Ok(());
        }
        Err(refusal(format!("cannot undo {plies}; {} can be taken back", game.plies())))
    }

    /// An independent game with the same history and deal.
    ///
    /// With `shuffle`, the copy forgets the deal: it and its own copies draw each tile by chance, every time. A `seed`
    /// makes that chance repeatable, and also that of their `playout` and `best_move`.
    #[pyo3(signature = (*, shuffle=false, seed=None))]
    fn copy(&self, shuffle: bool, seed: Option<&Bound<PyAny>>) -> PyResult<Self> {
        let seed = read_seed(seed)?;
        if seed.is_some() && !shuffle {
            return Err(refusal("a copy's seed needs shuffle=True"));
        }
        let copy = self.table().copy();
        Ok(if shuffle { copy.shuffled(seed) } else { copy }.into())
    }

    /// Each tile that the side to move might have drawn, with its chance, as in `[("+d", 0.25), ...]`.
    ///
    /// Playing one puts it in the hand. The list is empty in Tic Tac Two and in a finished game.
    fn draws(&self) -> Vec<(String, f64)> {
        let bag = self.read(|game| game.trek().and_then(|position| position.hand().map(|_| position.unlaid())));
        let Some(bag) = bag else { return Vec::new() };
        let chance = |terrain| f64::from(bag.count(terrain)) / f64::from(bag.total());
        bag.terrains().map(|terrain| (terrain.as_draw(), chance(terrain))).collect()
    }

    /// The result of playing on at random. The game does not change, and its own deal is not used.
    ///
    /// The same `seed` gives the same result. It is "none" only if 100,000 plies bring no end.
    #[pyo3(signature = (seed=None))]
    fn playout(&self, seed: Option<&Bound<PyAny>>) -> PyResult<&'static str> {
        let seed = self.seed_for(seed)?;
        Ok(self.read(|game| game.playout(seed)).map_or("none", Outcome::result))
    }

    /// The move that tictac's own search chooses, or None in a finished game. It is not played.
    ///
    /// The first limit reached ends the search; with none, it takes a second. `skill` goes from 0, which is random, to
    /// 20, and `seed` fixes the mistakes of a lower one. Other threads run meanwhile, and Ctrl-C interrupts it.
    #[pyo3(signature = (seconds=None, *, depth=None, nodes=None, skill=20, seed=None))]
    fn best_move(
        &self,
        py: Python,
        seconds: Option<f64>,
        depth: Option<&Bound<PyAny>>,
        nodes: Option<&Bound<PyAny>>,
        skill: i64,
        seed: Option<&Bound<PyAny>>,
    ) -> PyResult<Option<String>> {
        if !(0..=FULL_SKILL).contains(&skill) {
            return Err(refusal(format!("skill must be from 0 to {FULL_SKILL}, not {skill}")));
        }
        // A copy, so that other threads may use the game meanwhile.
        let root = self.table().clone();
        let mut limits = Limits::new().search_moves(root.moves());
        if let Some(seconds) = seconds.or((depth.is_none() && nodes.is_none()).then_some(1.0)) {
            let time = Duration::try_from_secs_f64(seconds.clamp(f64::MIN, 1e9));
            limits = limits.move_time(time.map_err(|_| refusal(format!("seconds must be 0 or more, not {seconds}")))?);
        }
        if let Some(depth) = depth {
            limits = limits.depth(whole_number("depth", depth, 1 << 30)? as u32);
        }
        if let Some(nodes) = nodes {
            limits = limits.nodes(whole_number("nodes", nodes, u64::MAX)?);
        }
        let best = search::best_move(py, &root.game, &limits, skill as u8, self.seed_for(seed)?)?;
        Ok(best.map(|mv| mv.to_string()))
    }

    /// All that a frontend needs, as `query state` gives it. protocol.md lists the keys.
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (self.read(tictac::engine::describe),))
    }

    /// How many actions the rule set has. An action is a move's number, from 0.
    #[getter]
    fn action_count(&self) -> usize {
        self.read(game::Game::move_numbers)
    }

    /// The action for a legal move.
    fn move_to_action(&self, r#move: &str) -> PyResult<Option<usize>> {
        self.read(|game| game.parse_move(r#move).map(|mv| game.move_number(mv))).map_err(refusal)
    }

    /// The move for an action. It need not be legal.
    fn action_to_move(&self, action: &Bound<PyAny>) -> PyResult<String> {
        let action = self.read_action(action)?;
        Ok(self.table().numbered(action)?.to_string())
    }

    fn _play_action(&self, action: &Bound<PyAny>) -> PyResult<()> {
        let action = self.read_action(action)?;
        let mut table = self.table();
        let mv = table.numbered(action)?;
        table.for_move()?.play(mv).map_err(refusal)
    }

    #[getter(_shape)]
    fn shape(&self) -> (usize, usize, usize) {
        self.read(arrays::shape)
    }

    /// The planes and the action mask, as X or O sees them. Only the side to move has actions.
    fn _observe<'py>(&self, py: Python<'py>, as_x: bool) -> (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>) {
        let (viewer, (rows, columns, planes)) = (if as_x { Side::X } else { Side::O }, self.shape());
        let (mut cells, mut mask) = (vec![0; rows * columns * planes], vec![0; self.action_count()]);
        let table = self.table();
        arrays::draw(&table.game, viewer, &mut cells);
        if viewer == table.game.turn() {
            table.moves().into_iter().filter_map(|mv| table.game.move_number(mv)).for_each(|number| mask[number] = 1);
        }
        drop(table);
        (PyByteArray::new(py, &cells), PyByteArray::new(py, &mask))
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("tictac._picture")?.call_method1("svg", (self.state(py)?,))
    }

    fn __str__(&self) -> String {
        self.read(ToString::to_string)
    }

    fn __repr__(&self) -> String {
        format!("Game('{}', fen='{}')", self.name(), self.fen())
    }

    fn __copy__(&self) -> Self {
        self.table().copy().into()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.__copy__()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Arguments, Progress) {
        let Table { game, chance, allowed } = self.table().clone();
        let arguments = (game.rule_set().name(), game.first_fen(), game.seed(), game.move_limit());
        let luck = if let Chance::Seeded(random) = &chance { Some(random.get_seed()) } else { None };
        (
            py.get_type::<Self>(),
            arguments,
            (game.move_list().join(" "), !matches!(chance, Chance::Dealt), luck, allowed),
        )
    }

    fn __setstate__(&self, state: &Bound<PyAny>) -> PyResult<()> {
        let of_first_format = |_| state.extract().map(|(moves, shuffled)| (moves, shuffled, None, None));
        let (moves, shuffled, luck, allowed): Progress = state.extract().or_else(of_first_format)?;
        let mut table = self.table();
        table.game.play_all(&moves).map_err(refusal)?;
        table.allowed = allowed;
        if shuffled {
            *table = table.clone().shuffled(luck);
        }
        Ok(())
    }
}
