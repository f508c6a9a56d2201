use std::collections::BTreeMap;

use super::mistakes::makes;
use super::{Reference, other, win};

type Square = (i32, i32);

#[derive(Clone, PartialEq)]
pub struct Board {
    pub pieces: BTreeMap<Square, char>,
    pub grid: Square,
    pub turn: char,
}

#[derive(Clone)]
pub struct Two {
    pub rules: &'static str,
    pub size: i32,
    pub owned: [usize; 2],
    pub move_limit: usize,
    pub first_ply: usize,
    pub board: Board,
    pub history: Vec<(Board, String)>,
}

fn name((x, y): Square) -> String {
    format!("{}{}", (b'a' + x as u8) as char, y + 1)
}

fn square(name: &str) -> Square {
    ((name.as_bytes()[0] - b'a').into(), (name.as_bytes()[1] - b'1').into())
}

impl Board {
    fn count(&self, side: char) -> usize {
        self.pieces.values().filter(|&&piece| piece == side).count()
    }

    fn in_grid(&self, (x, y): Square) -> bool {
        (x - self.grid.0).abs() <= 1 && (y - self.grid.1).abs() <= 1
    }

    fn has_line(&self, side: char) -> bool {
        let counts =
            |square| (self.in_grid(square) || makes("line-anywhere")) && self.pieces.get(&square) == Some(&side);
        self.pieces.keys().any(|&(x, y)| {
            [(1, 0), (0, 1), (1, 1), (1, if makes("one-diagonal") { 1 } else { -1 })]
                .iter()
                .any(|(dx, dy)| (0..3).all(|n| counts((x + n * dx, y + n * dy))))
        })
    }

    fn after(&self, mv: &str) -> Board {
        let mut next = Board { turn: other(self.turn), ..self.clone() };
        if let Some(centre) = mv.strip_prefix('@') {
            next.grid = square(centre);
        } else {
            next.pieces.remove(&square(mv));
            next.pieces.insert(square(&mv[mv.len() - 2..]), self.turn);
        }
        next
    }
}

impl Two {
    pub fn from_fen(rules: &'static str, move_limit: usize, fen: &str) -> Self {
        let fields: Vec<&str> = fen.split(' ').collect();
        let (mut pieces, size) = (BTreeMap::new(), fields[0].split('/').count() as i32);
        for (y, row) in (0..).zip(fields[0].rsplit('/')) {
            let cells = row.chars().flat_map(|c| c.to_digit(10).map_or(vec![c], |gap| vec!['.'; gap as usize]));
            pieces.extend((0..).zip(cells).filter(|&(_, c)| c != '.').map(|(x, side)| ((x, y), side)));
        }
        let board = Board { pieces, grid: square(fields[1]), turn: fields[2].parse().unwrap() };
        let owned =
            ['x', 'o'].map(|side| board.count(side) + fields[3 + usize::from(side == 'o')].parse::<usize>().unwrap());
        let first_ply = fields.get(5).map_or(0, |ply| ply.parse().unwrap());
        Self { rules, size, owned, move_limit, first_ply, board, history: Vec::new() }
    }

    fn reserve(&self, board: &Board, side: char) -> usize {
        self.owned[usize::from(side == 'o')].saturating_sub(board.count(side))
    }

    fn line_result(&self, board: &Board) -> Option<&'static str> {
        match (board.has_line('x'), board.has_line('o')) {
            (true, true) if makes("both-lines-x-wins") => Some("p1win"),
            (true, true) if makes("both-lines-draw") => Some("draw"),
            (true, true) if self.rules == "two-berkeley" && !makes("both-lines-mover-wins") => Some("draw"),
            _ if makes("only-own-line") && !board.has_line(other(board.turn)) => None,
            (true, true) => Some(win(other(board.turn))),
            (true, false) => Some("p1win"),
            (false, true) => Some("p2win"),
            (false, false) => None,
        }
    }

    fn board_moves(&self, board: &Board) -> Vec<String> {
        let is = |names: &[&str]| names.contains(&&self.rules[4..]);
        let opening = board.count(board.turn) < 2 || board.count(other(board.turn)) < 2 && !makes("opening-own-pieces");
        let has_reserve = self.reserve(board, board.turn) > 0;
        let mut moves = Vec::new();
        for to in (0..self.size).flat_map(|x| (0..self.size).map(move |y| (x, y))) {
            let empty = !board.pieces.contains_key(&to);
            let adds_anywhere = is(&["easy", "medium"]) || makes("add-anywhere");
            let adds = board.in_grid(to) || adds_anywhere && (!opening || makes("opening-anywhere"));
            if empty && adds && (has_reserve || makes("endless-reserve")) {
                moves.push(name(to));
            }
            if opening {
                continue;
            }
            for (&from, _) in board.pieces.iter().filter(|&(_, &piece)| piece == board.turn) {
                let lifts = board.in_grid(from) || !is(&["hard", "strict"]) || makes("lift-anywhere");
                let drops = board.in_grid(to)
                    || !is(&["strict", "berkeley"]) && !makes("drop-in-grid")
                    || makes("drop-anywhere");
                let is_far = (from.0 - to.0).abs().max((from.1 - to.1).abs()) > 1;
                let is_held = makes("one-step") && is_far || makes("add-first") && has_reserve;
                if empty && lifts && drops && !is_held {
                    moves.push(name(from) + &name(to));
                }
            }
            let (dx, dy) = ((to.0 - board.grid.0).abs(), (to.1 - board.grid.1).abs());
            let diagonals = is(&["berkeley"]) && !makes("grid-straight") || makes("grid-diagonal");
            let anywhere = is(&["easy"]) && (dx + dy > 0 || makes("grid-stays"));
            let fits = [to.0, to.1].iter().all(|along| (1..self.size - 1).contains(along)) || makes("grid-overhangs");
            if (dx + dy == 1 || diagonals && (dx, dy) == (1, 1) || anywhere) && fits {
                moves.push(format!("@{}", name(to)));
            }
        }
        moves.retain(|mv| {
            !makes("suicide-barred") || self.line_result(&board.after(mv)) != Some(win(other(board.turn)))
        });
        moves.sort();
        moves
    }

    fn can_win_at_once(&self, board: &Board) -> bool {
        self.board_moves(board).iter().any(|mv| self.wins(board, mv))
    }

    fn wins(&self, board: &Board, mv: &str) -> bool {
        self.line_result(&board.after(mv)) == Some(win(board.turn))
    }

    fn loses_at_once(&self, mv: &str) -> bool {
        let next = self.board.after(mv);
        match self.line_result(&next) {
            None => self.can_win_at_once(&next),
            result => result == Some(win(next.turn)),
        }
    }

    fn under_threat(&self) -> bool {
        let passed = Board { turn: other(self.board.turn), ..self.board.clone() };
        let mut threats = self.board_moves(&passed).into_iter().filter(|mv| self.wins(&passed, mv));
        !makes("threat-forgotten") && threats.any(|mv| !mv.starts_with('@') || !makes("threat-by-pieces"))
    }

    pub fn used_up(&self, mv: &str) -> bool {
        let is_here = |board: &Board| {
            let same_grid = board.grid == self.board.grid || makes("any-grid");
            let same_side = board.turn == self.board.turn || makes("any-side");
            same_grid && same_side && board.pieces == self.board.pieces || makes("any-position")
        };
        let made_here = self.history.iter().rev().filter(|(board, _)| is_here(board)).map(|(_, made)| made);
        let times =
            made_here.take_while(|&made| made == mv || !makes("only-in-a-row")).filter(|&made| made == mv).count();
        let bars = self.rules != "two-berkeley" && !makes("no-repetition") || makes("berkeley-repetition");
        let most = 3 - usize::from(makes("barred-after-two")) + usize::from(makes("barred-after-four"));
        bars && times >= most && (mv.starts_with('@') || !makes("only-grid-repeats"))
    }
}

impl Reference for Two {
    fn fen(&self) -> String {
        let row = |y| (0..self.size).map(|x| *self.board.pieces.get(&(x, y)).unwrap_or(&'.')).collect::<String>();
        let mut rows = (0..self.size).rev().map(row).collect::<Vec<_>>().join("/");
        for gap in (1..=8).rev() {
            rows = rows.replace(&".".repeat(gap), &gap.to_string());
        }
        let [x, o] = ['x', 'o'].map(|side| self.reserve(&self.board, side));
        format!("{rows} {} {} {x} {o} {}", name(self.board.grid), self.board.turn, self.first_ply + self.history.len())
    }

    fn turn(&self) -> char {
        self.board.turn
    }

    fn result(&self) -> &'static str {
        let limit = self.move_limit + usize::from(makes("limit-late"));
        let is_at_limit = self.move_limit != 0 && self.first_ply + self.history.len() >= limit;
        match self.line_result(&self.board) {
            _ if is_at_limit && makes("limit-beats-line") => "draw",
            Some(result) => result,
            None if is_at_limit => "draw",
            None if self.board_moves(&self.board).is_empty() && makes("no-move-draws") => "draw",
            None if self.board_moves(&self.board).is_empty() => win(other(self.board.turn)),
            None => "none",
        }
    }

    fn moves(&self) -> Vec<String> {
        if self.result() != "none" {
            return Vec::new();
        }
        let all = self.board_moves(&self.board);
        let fresh: Vec<String> = all.iter().filter(|mv| !self.used_up(mv)).cloned().collect();
        let is_no_choice = |mv: &String| self.loses_at_once(mv) && !makes("choice-is-any-move");
        let has_no_choice = || !makes("choice-forgotten") && fresh.iter().all(is_no_choice);
        let free = fresh.len() == all.len() || self.under_threat() || has_no_choice();
        if free { all } else { fresh }
    }

    fn play(&mut self, mv: &str) {
        self.history.push((self.board.clone(), mv.to_owned()));
        self.board = self.board.after(mv);
    }
}
