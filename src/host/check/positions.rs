//! Seeded positions that reach every rule of a rule set.

use super::collector::Collector;
use super::repeats;
use crate::game::two::{self, geometry};
use crate::game::{AnyGame, Game, Move, RuleSet, Setup, USUAL_MOVE_LIMIT, trek};
use crate::text;

const ROUNDS: usize = 150;
const LONGEST_PLAYOUT: usize = 30;
/// Each board's size, and the number of pieces that a side owns.
pub(super) const USUAL_BOARD: [(u8, u8); 1] = [(5, 4)];
pub(super) const OTHER_BOARDS: [(u8, u8); 7] = [(3, 4), (3, 5), (4, 4), (4, 3), (5, 6), (6, 4), (8, 5)];

pub(super) fn empty_board((size, owned): (u8, u8), centre: impl std::fmt::Display) -> String {
    format!("{} {centre} x {owned} {owned} 0", vec![size.to_string(); size.into()].join("/"))
}

/// A terrain that could be drawn, and that is on the table with no free side. A fair deal seldom draws it then.
fn enclosed_terrain(game: &Game) -> Option<trek::Terrain> {
    let position = game.trek()?;
    let is_laid = |terrain| position.board().tiles().any(|tile| tile.terrain() == terrain);
    position.unlaid().terrains().find(|&terrain| position.board().matching(terrain).is_empty() && is_laid(terrain))
}

impl Collector {
    /// Plays on, and notes each position. Each move is the best by `liking` of `tries` random ones.
    fn play_out(&mut self, mut game: Game, plies: usize, tries: usize, liking: fn(&Game, Move) -> usize) -> Game {
        for _ in 0..plies {
            let moves = game.unsorted_moves();
            let tried = (0..tries).flat_map(|_| self.random.pick(&moves));
            let Some(mv) = tried.max_by_key(|&mv| liking(&game, mv)) else { break };
            game.play(mv).ok();
            enclosed_terrain(&game).map(|terrain| game.play_word(&terrain.as_draw()));
            self.note(&game);
        }
        game
    }

    fn add_two(&mut self, board @ (size, _): (u8, u8)) {
        let ends_game = |game: &Game, mv| match (game.by_kind(), mv) {
            (AnyGame::Two(record), Move::Two(mv)) => {
                record.position().after(mv).line_outcome().map_or(0, |it| it.reason() as usize + 1)
            }
            _ => 0,
        };
        let centre = self.random.pick(&Vec::from_iter(geometry::centres(size).iter())).unwrap_or(two::Square::at(1, 1));
        if let Ok(game) = Game::from_fen(self.setup, &empty_board(board, centre)) {
            self.play_out(game, LONGEST_PLAYOUT, 1, ends_game);
        }
        for ply in [0, 9, 10, 11, 12, 13, USUAL_MOVE_LIMIT - 2, USUAL_MOVE_LIMIT - 1] {
            let Some(game) = self.scattered(board, ply) else { continue };
            self.note(&game);
            self.play_out(game, 2, 40, ends_game);
        }
        repeats::add(self, board);
    }

    fn add_trek(&mut self) {
        let lights = |game: &Game, mv| match (game.trek().copied(), mv) {
            (Some(mut next), Move::Trek(mv)) => {
                usize::from(next.play(mv).is_ok() && next.fires(game.turn()).contains(&mv.square()))
            }
            _ => 0,
        };
        let (start, tries) = (Game::start(self.setup.with_seed(self.random.word())), 1 + self.random.below(12));
        let encloses = |game: &Game, mv| match (game.trek(), mv) {
            (Some(position), Move::Trek(mv)) => usize::from(u8::MAX - position.worth(mv.square())),
            _ => 0,
        };
        self.play_out(start.clone(), trek::TILES / 2, trek::TILES, encloses);
        let mut game = self.play_out(start, trek::TILES, tries, lights);
        // Few games light all the fires, so this one is taken back a little, given more fires, and played on.
        for _ in 0..3 {
            game.undo(self.random.below(game.plies() / 3 + 1));
            let (fen, mut unlit) = (game.fen().replace('*', ""), [0; 2].map(|_| trek::FIRES - self.random.below(3)));
            let (tiles, rest) = fen.split_once(' ').unwrap_or_default();
            let lit = tiles.split('/').map(|tile| {
                let left = &mut unlit[usize::from(tile.starts_with('o'))];
                let fire = if *left > 0 { "*" } else { "" };
                *left = left.saturating_sub(1);
                format!("{tile}{fire}")
            });
            let fen = format!("{} {rest}", text::join(lit, "/"));
            if let Ok(lit) = Game::from_fen(self.setup.with_seed(self.random.word()), &fen) {
                self.play_out(lit, trek::TILES, tries, lights);
            }
        }
    }
}

/// The games to ask about, each as the text after `position`. Only Tic Tac Two uses `boards`.
pub(super) fn histories(rule_set: RuleSet, boards: &[(u8, u8)]) -> Vec<String> {
    let mut collector = Collector::new(Setup::new(rule_set));
    for &board in boards.iter().cycle().take(ROUNDS) {
        if rule_set.is_trek() { collector.add_trek() } else { collector.add_two(board) }
    }
    collector.in_turns()
}
