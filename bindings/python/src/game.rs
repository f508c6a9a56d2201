//! `tictac.Game`. The comments on its methods are its docstrings.

use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyList, PyString, PyTuple, PyType};
use tictac::game::{self, Move, Outcome, Setup, Side};
use tictac::pgn::{self, Pgn};
use tictac::search::Limits;

use crate::words::word;
use crate::{arrays, fresh_seed, refusal, search, seed_or_fresh, whole_number};

const LARGEST_MOVE_LIMIT: u64 = 1_000_000_000;
const FULL_SKILL: i64 = 20;

/// A game of Tic Tac Two or Trek, under the rule set `name`, which is one of `RULE_SETS`.
///
/// It begins at `fen`, or else at the start. Trek's tiles are dealt from the seed in the FEN, or else from `seed`; with
/// neither, the deal is new. Tic Tac Two is drawn after `move_limit` plies, unless that is 0.
///
/// Whatever is refused raises a ValueError that names the rule, and changes nothing.
#[pyclass(module = "tictac")]
#[derive(Clone)]
pub(crate) struct Game {
    game: game::Game,
    /// Whether each tile is drawn by chance when it is needed, so that no seed tells the future.
    shuffled: bool,
    /// A host's `searchmoves`, with the number of plies and the key of the position that they are for.
    only: Option<(usize, u64, Vec<Move>)>,
}

/// What `pickle` keeps beside the arguments of the constructor: the moves, and whether the game is shuffled.
type Progress = (String, bool);
type Arguments = (&'static str, String, u64, u32);

impl Game {
    /// The game that a bot may see, in which it must play one of `moves`.
    pub(crate) fn for_bot(game: game::Game, moves: Vec<Move>) -> Self {
        let only = (moves != game.legal_moves()).then(|| (game.plies(), game.key(), moves));
        Self { game, shuffled: false, only }.copy(true)
    }

    fn moves(&self) -> Vec<Move> {
        match &self.only {
            Some((plies, key, moves)) if (*plies, *key) == (self.game.plies(), self.game.key()) => moves.clone(),
            _ => self.game.legal_moves(),
        }
    }

    fn shuffle(&mut self) -> PyResult<()> {
        if self.shuffled && self.game.trek().is_some() {
            self.game.deal_from(fresh_seed()?);
        }
        Ok(())
    }

    fn numbered(&self, action: &Bound<PyAny>) -> PyResult<Move> {
        let number = whole_number("an action", action, self.game.move_numbers() as u64 - 1)?;
        let mv = self.game.numbered_move(number as usize);
        mv.ok_or_else(|| refusal(format!("action {number} moves a fire that the mover does not have")))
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
        let setup = setup.with_seed(seed_or_fresh(seed)?).with_move_limit(move_limit as u32);
        let game = game::Game::from_position(setup, fen, "");
        Ok(Self { game: game.map_err(refusal)?, shuffled: false, only: None })
    }

    /// The game in some PGN, after the last move of its main line.
    ///
    /// `number` chooses among several games, from 1. `name` is the rule set of a game that names none.
    #[staticmethod]
    #[pyo3(signature = (text, name=None, number=1))]
    fn from_pgn(py: Python, text: &str, name: Option<&str>, number: i64) -> PyResult<Self> {
        let games = pgn::read(text, name.map(str::parse).transpose().map_err(refusal)?);
        // An error in an earlier game matters only if nothing can be read after it.
        let found = (1..=number).zip(games).last().filter(|(place, game)| *place == number || game.is_err());
        let (_, found) = found.ok_or_else(|| refusal(format!("the PGN has no game {number}")))?;
        let found = found.map_err(|why| refusal(format!("line {why}")))?;
        for doubt in found.doubts() {
            py.import("warnings")?.call_method1("warn", (doubt,))?;
        }
        let seed = found.seed().map_or_else(fresh_seed, Ok)?;
        Ok(Self { game: found.game().dealing_from(seed), shuffled: false, only: None })
    }

    /// The game so far as PGN, with every draw and never the seed. Keywords are tags, as in `White="Ada"`.
    #[pyo3(signature = (**tags))]
    fn pgn(&self, tags: Option<&Bound<PyDict>>) -> PyResult<String> {
        let mut written = Pgn::of(&self.game);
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
        self.game.rule_set().name()
    }

    /// The position as a FEN, never with a seed.
    #[getter]
    fn fen(&self) -> String {
        self.game.fen()
    }

    /// The side to move: "x" or "o".
    #[getter]
    fn turn(&self) -> &'static str {
        if self.game.turn() == Side::X { "x" } else { "o" }
    }

    /// "p1win" if X has won, "p2win" if O has, "draw", or "none" while the game goes on.
    #[getter]
    fn result<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        match self.game.outcome() {
            None => pyo3::intern!(py, "none").clone(),
            Some(outcome) => PyString::new(py, outcome.result()),
        }
    }

    /// The rule that ended the game, such as "line" or "points", or None.
    #[getter]
    fn reason(&self) -> Option<&'static str> {
        self.game.outcome().map(|outcome| outcome.reason().name())
    }

    /// The seed that deals the tiles, or None if the game is shuffled.
    #[getter]
    fn seed(&self) -> Option<u64> {
        (!self.shuffled).then(|| self.game.seed())
    }

    /// The moves and draws that have been played.
    #[getter]
    fn history(&self) -> Vec<String> {
        self.game.move_list()
    }

    /// A 64-bit hash of the rule set and the position, with the tile in hand, for a transposition table.
    ///
    /// It leaves out the moves that led here, so it knows nothing of repetition or the move limit.
    fn key(&self) -> u64 {
        self.game.key()
    }

    /// The legal moves, sorted. A finished game has none.
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.moves().into_iter().map(|mv| word(py, mv)))
    }

    /// Plays moves such as "c3" or "0,1": all of them, or none.
    ///
    /// In Trek the next tile is then dealt. A draw such as "+m" puts that tile in the hand instead.
    #[pyo3(signature = (*moves))]
    fn play(&mut self, moves: &Bound<PyTuple>) -> PyResult<()> {
        self.shuffle()?;
        if moves.len() == 1 {
            return self.game.play_all(text(&*moves.get_borrowed_item(0)?)?).map_err(refusal);
        }
        let moves: Vec<_> = moves.iter().collect();
        let words = moves.iter().map(text).collect::<PyResult<Vec<_>>>()?;
        self.game.play_all(&words.join(" ")).map_err(refusal)
    }

    /// Takes back moves, each with the draw that followed it.
    #[pyo3(signature = (plies=1))]
    fn undo(&mut self, plies: i64) -> PyResult<()> {
        if usize::try_from(plies).is_ok_and(|plies| self.game.undo(plies)) {
            return Ok(());
        }
        Err(refusal(format!("cannot undo {plies}; {} can be taken back", self.game.plies())))
    }

    /// An independent game with the same history and deal.
    ///
    /// With `shuffle`, the copy forgets the deal: it and its own copies draw each tile by chance, every time.
    #[pyo3(signature = (*, shuffle=false))]
    fn copy(&self, shuffle: bool) -> Self {
        let mut copy = Self { shuffled: self.shuffled || shuffle, ..self.clone() };
        if shuffle {
            copy.game.deal_from(0);
        }
        copy
    }

    /// Each tile that the side to move might have drawn, with its chance, as in `[("+d", 0.25), ...]`.
    ///
    /// Playing one puts it in the hand. The list is empty in Tic Tac Two and in a finished game.
    fn draws(&self) -> Vec<(String, f64)> {
        let Some(position) = self.game.trek().filter(|position| position.hand().is_some()) else { return Vec::new() };
        let bag = position.unlaid();
        let chance = |terrain| f64::from(bag.count(terrain)) / f64::from(bag.total());
        bag.terrains().map(|terrain| (terrain.as_draw(), chance(terrain))).collect()
    }

    /// The result of playing on at random. The game does not change, and its own deal is not used.
    ///
    /// The same `seed` gives the same result. It is "none" only if 100,000 plies bring no end.
    #[pyo3(signature = (seed=None))]
    fn playout(&self, seed: Option<&Bound<PyAny>>) -> PyResult<&'static str> {
        Ok(self.game.playout(seed_or_fresh(seed)?).map_or("none", Outcome::result))
    }

    /// The move that tictac's own search chooses, or None in a finished game. It is not played.
    ///
    /// The first limit reached ends the search; with none, it takes a second. `skill` goes from 0, which is random, to
    /// 20, and `seed` fixes the mistakes of a lower one. Other threads run meanwhile, and Ctrl-C interrupts it.
    #[pyo3(signature = (seconds=None, *, depth=None, nodes=None, skill=20, seed=None))]
    fn best_move(
        this: &Bound<Self>,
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
        let root = this.try_borrow()?.clone();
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
        let best = search::best_move(this.py(), &root.game, &limits, skill as u8, seed_or_fresh(seed)?)?;
        Ok(best.map(|mv| mv.to_string()))
    }

    /// All that a frontend needs, as `query state` gives it. protocol.md lists the keys.
    fn state<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("json")?.call_method1("loads", (tictac::engine::describe(&self.game),))
    }

    /// How many actions the rule set has. An action is a move's number, from 0.
    #[getter]
    fn action_count(&self) -> usize {
        self.game.move_numbers()
    }

    /// The action for a legal move.
    fn move_to_action(&self, r#move: &str) -> PyResult<Option<usize>> {
        Ok(self.game.move_number(self.game.parse_move(r#move).map_err(refusal)?))
    }

    /// The move for an action. It need not be legal.
    fn action_to_move(&self, action: &Bound<PyAny>) -> PyResult<String> {
        Ok(self.numbered(action)?.to_string())
    }

    fn _play_action(&mut self, action: &Bound<PyAny>) -> PyResult<()> {
        self.shuffle()?;
        self.game.play(self.numbered(action)?).map_err(refusal)
    }

    #[getter(_shape)]
    fn shape(&self) -> (usize, usize, usize) {
        arrays::shape(&self.game)
    }

    /// The planes and the action mask, as X or O sees them. Only the side to move has actions.
    fn _observe<'py>(
        &self,
        py: Python<'py>,
        as_x: bool,
    ) -> PyResult<(Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
        let (viewer, (rows, columns, planes)) = (if as_x { Side::X } else { Side::O }, self.shape());
        let planes = PyByteArray::new_with(py, rows * columns * planes, |cells| {
            arrays::draw(&self.game, viewer, cells);
            Ok(())
        })?;
        let mask = PyByteArray::new_with(py, self.game.move_numbers(), |mask| {
            if viewer == self.game.turn() {
                self.moves().into_iter().filter_map(|mv| self.game.move_number(mv)).for_each(|number| mask[number] = 1);
            }
            Ok(())
        })?;
        Ok((planes, mask))
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("tictac._picture")?.call_method1("svg", (self.state(py)?,))
    }

    fn __str__(&self) -> String {
        self.game.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Game('{}', fen='{}')", self.name(), self.fen())
    }

    fn __copy__(&self) -> Self {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Arguments, Progress) {
        let arguments = (self.name(), self.game.first_fen(), self.game.seed(), self.game.move_limit());
        (py.get_type::<Self>(), arguments, (self.history().join(" "), self.shuffled))
    }

    fn __setstate__(&mut self, progress: Progress) -> PyResult<()> {
        self.shuffled = progress.1;
        self.game.play_all(&progress.0).map_err(refusal)
    }
}
