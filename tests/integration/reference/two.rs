use std::collections::BTreeMap;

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
    pub owned: usize,
    pub move_limit: usize,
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
        let counts = |square| self.in_grid(square) && self.pieces.get(&square) == Some(&side);
        self.pieces.keys().any(|&(x, y)| {
            [(1, 0), (0, 1), (1, 1), (1, -1)].iter().any(|(dx, dy)| (0..3).all(|n| counts((x + n * dx, y + n * dy))))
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
    fn line_result(&self, board: &Board) -> Option<&'static str> {
        match (board.has_line('x'), board.has_line('o')) {
            (true, true) if self.rules == "two-berkeley" => Some("draw"),
            (true, true) => Some(win(other(board.turn))),
            (true, false) => Some("p1win"),
            (false, true) => Some("p2win"),
            (false, false) => None,
        }
    }

    fn board_moves(&self, board: &Board) -> Vec<String> {
        let is = |names: &[&str]| names.contains(&&self.rules[4..]);
        let opening = board.count('x') < 2 || board.count('o') < 2;
        let mut moves = Vec::new();
        for to in (0..self.size).flat_map(|x| (0..self.size).map(move |y| (x, y))) {
            let empty = !board.pieces.contains_key(&to);
            if empty
                && board.count(board.turn) < self.owned
                && (board.in_grid(to) || !opening && is(&["easy", "medium"]))
            {
                moves.push(name(to));
            }
            if opening {
                continue;
            }
            for (&from, _) in board.pieces.iter().filter(|&(_, &piece)| piece == board.turn) {
                let lifts = board.in_grid(from) || !is(&["hard", "strict"]);
                let drops = board.in_grid(to) || !is(&["strict", "berkeley"]);
                if empty && lifts && drops {
                    moves.push(name(from) + &name(to));
                }
            }
            let (dx, dy) = ((to.0 - board.grid.0).abs(), (to.1 - board.grid.1).abs());
            let reaches = dx + dy == 1 || is(&["berkeley"]) && (dx, dy) == (1, 1) || is(&["easy"]) && dx + dy > 0;
            if reaches && [to.0, to.1].iter().all(|along| (1..self.size - 1).contains(along)) {
                moves.push(format!("@{}", name(to)));
            }
        }
        moves.sort();
        moves
    }

    fn can_win_at_once(&self, board: &Board) -> bool {
        self.board_moves(board).iter().any(|mv| self.line_result(&board.after(mv)) == Some(win(board.turn)))
    }

    fn loses_at_once(&self, mv: &str) -> bool {
        let next = self.board.after(mv);
        match self.line_result(&next) {
            None => self.can_win_at_once(&next),
            result => result == Some(win(next.turn)),
        }
    }

    fn under_threat(&self) -> bool {
        self.can_win_at_once(&Board { turn: other(self.board.turn), ..self.board.clone() })
    }

    pub fn used_up(&self, mv: &str) -> bool {
        let times = self.history.iter().filter(|(board, made)| made == mv && *board == self.board).count();
        self.rules != "two-berkeley" && times >= 3
    }
}

impl Reference for Two {
    fn fen(&self) -> String {
        let row = |y| (0..self.size).map(|x| *self.board.pieces.get(&(x, y)).unwrap_or(&'.')).collect::<String>();
        let mut rows = (0..self.size).rev().map(row).collect::<Vec<_>>().join("/");
        for gap in (1..=8).rev() {
            rows = rows.replace(&".".repeat(gap), &gap.to_string());
        }
        let [x, o] = ['x', 'o'].map(|side| self.owned - self.board.count(side));
        format!("{rows} {} {} {x} {o} {}", name(self.board.grid), self.board.turn, self.history.len())
    }

    fn result(&self) -> &'static str {
        match self.line_result(&self.board) {
            Some(result) => result,
            None if self.move_limit != 0 && self.history.len() >= self.move_limit => "draw",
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
        let free = fresh.len() == all.len() || self.under_threat() || fresh.iter().all(|mv| self.loses_at_once(mv));
        if free { all } else { fresh }
    }

    fn play(&mut self, mv: &str) {
        self.history.push((self.board.clone(), mv.to_owned()));
        self.board = self.board.after(mv);
    }
}
