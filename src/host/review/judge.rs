//! The engine that judges, and how it is asked what moves are worth.

use std::time::Duration;

use anyhow::{Context, bail};

use super::Review;
use super::value::{Comparison, Value};
use crate::game::{AnyGame, Game, Move, Setup};
use crate::host::client::{Deadline, Fault, Player, PlayerConfig};
use crate::protocol::{Go, Limit, Reply};
use crate::text::{excerpt, quote};

const TREK_DEPTH: usize = 2;
/// With no more tiles left than this, the search goes to the end, and so is exact.
const TILES_SOLVED: usize = 6;
const TWO_DEPTH: i64 = 4;
/// When a move loses by force, the other moves are searched again with this limit, in case they all lose too.
const SECOND_LOOK_NODES: i64 = 1_000_000;
/// The limit of that second search for another engine, which may not count nodes.
const SECOND_LOOK_DEPTH: i64 = 7;
const LONGEST_MESSAGE: usize = 500;

/// Moves and their values, in the engine's order.
type Lines = Vec<(Move, Value)>;

/// The judgement of one move, with the search that it rests on.
pub(super) struct Verdict {
    pub comparison: Comparison,
    lines: Lines,
    go: Go,
}

pub(super) struct Judge<'a> {
    pub player: Player,
    review: &'a Review,
}

fn to_depth(depth: i64) -> Go {
    Go::default().with_limit(Limit::Depth, depth)
}

fn default_limit(game: &Game) -> Go {
    let of_trek = |left: usize| if left <= TILES_SOLVED { left } else { TREK_DEPTH } as i64;
    to_depth(game.trek().map_or(TWO_DEPTH, |position| of_trek(position.tiles_left())))
}

/// The value of a move that ends the game, which needs no engine.
fn value_by_the_rules(game: &Game, mv: Move) -> Option<Value> {
    let outcome = match (game.by_kind(), mv) {
        // A game of Tic Tac Two may be too long to copy for each move.
        (AnyGame::Two(record), Move::Two(mv)) => record.outcome_after(mv),
        _ => {
            let mut next = game.clone();
            next.play(mv).ok().and_then(|_| next.outcome())
        }
    };
    Some(Value::of_outcome(outcome?, game.turn()))
}

fn with_hint(mut fault: Fault) -> Fault {
    fault.cause += if fault.is_timeout() { "; --timeout allows more" } else { "" };
    fault
}

impl<'a> Judge<'a> {
    pub(super) fn start(review: &'a Review, engine: &PlayerConfig, rules: Setup) -> anyhow::Result<Self> {
        let mut player = Player::start(engine)?;
        player.set_up(Some(rules)).map_err(with_hint)?;
        Ok(Self { player, review })
    }

    /// Compares a legal move with the best one. `next` is the verdict on the reply, if that has been judged: a result
    /// that is forced there is forced by this move too, however far off it is.
    pub(super) fn verdict(&mut self, game: &Game, played: Move, next: Option<&Verdict>) -> anyhow::Result<Verdict> {
        let forced = next.map(|next| next.comparison.best_value.for_opponent()).filter(|value| value.is_decided());
        let go = self.review.limit.clone().unwrap_or_else(|| default_limit(game));
        let mut verdict = self.verdict_at(game, played, forced, go)?;
        let Comparison { best_value, value, .. } = verdict.comparison;
        if self.review.limit.is_none() && game.two().is_some() && value.is_forced_loss() && !best_value.is_known() {
            let others = verdict.lines.iter().filter(|line| line.0 != played && !line.1.is_forced_loss());
            let go = match self.review.engine.is_this_program() {
                true => Go::default().with_limit(Limit::Nodes, SECOND_LOOK_NODES),
                false => to_depth(SECOND_LOOK_DEPTH),
            };
            let is_whole = verdict.lines.len() == game.legal_moves().len();
            let go = go.with_search_moves(others.filter(|_| is_whole).map(|line| line.0.to_string()).collect());
            let (best, best_value) = self.search(game, &go, 1)?[0];
            let (best, best_value) = if best == played { (played, value) } else { (best, best_value) };
            verdict.comparison = Comparison { best, best_value, played, value };
        }
        Ok(verdict)
    }

    fn verdict_at(&mut self, game: &Game, played: Move, forced: Option<Value>, go: Go) -> anyhow::Result<Verdict> {
        let legal = game.legal_moves().len();
        let mut lines = self.search(game, &go, legal)?;
        if lines.len() < legal {
            let choice = lines[0].0;
            lines = vec![(choice, self.value_after(game, choice, &go)?)];
        }
        for (mv, value) in &mut lines {
            *value = value_by_the_rules(game, *mv).unwrap_or(*value);
        }
        let value = self.value_of(game, played, &lines, &go)?;
        let value = forced.filter(|_| !value.is_known()).unwrap_or(value);
        lines.iter_mut().filter(|line| line.0 == played).for_each(|line| line.1 = value);
        let better = |best: (Move, Value), &line: &(Move, Value)| if line.1.score > best.1.score { line } else { best };
        let (best, best_value) = lines.iter().fold((played, value), better);
        Ok(Verdict { comparison: Comparison { best, best_value, played, value }, lines, go })
    }

    /// Compares each legal move with the best one, in the position that `verdict` is about.
    pub(super) fn comparisons(&mut self, game: &Game, verdict: &Verdict) -> anyhow::Result<Vec<Comparison>> {
        let mut comparisons = Vec::new();
        for played in game.legal_moves() {
            let value = match played == verdict.comparison.played {
                true => verdict.comparison.value,
                false => self.value_of(game, played, &verdict.lines, &verdict.go)?,
            };
            comparisons.push(Comparison { played, value, ..verdict.comparison });
        }
        Ok(comparisons)
    }

    fn value_of(&mut self, game: &Game, mv: Move, lines: &Lines, go: &Go) -> anyhow::Result<Value> {
        let known = lines.iter().find(|&&(other, _)| other == mv);
        known.map_or_else(|| self.value_after(game, mv, go), |&(_, value)| Ok(value))
    }

    /// Values a move by searching each position that can follow it. This works with an engine that lacks `MultiPV`.
    fn value_after(&mut self, game: &Game, mv: Move, go: &Go) -> anyhow::Result<Value> {
        if let Some(value) = value_by_the_rules(game, mv) {
            return Ok(value);
        }
        let mut next = game.clone();
        next.play(mv)?;
        let shallower = go.limit(Limit::Depth).map(|depth| go.clone().with_limit(Limit::Depth, (depth - 1).max(1)));
        let draws: Vec<(u8, String)> = match game.trek().map(|position| position.undrawn()) {
            Some(bag) => bag.terrains().map(|terrain| (bag.count(terrain), terrain.as_draw())).collect(),
            None => vec![(1, String::new())],
        };
        let mut values = Vec::new();
        for (tiles, draw) in draws {
            next.play_all(&draw)?;
            let (_, reply) = self.search(&next, shallower.as_ref().unwrap_or(go), 1)?[0];
            values.push((f64::from(tiles), reply.for_opponent()));
        }
        Ok(Value::mean(&values))
    }

    /// The `wanted` lines of the last depth that had them all, or else the one line of the engine's move.
    fn search(&mut self, game: &Game, go: &Go, wanted: usize) -> anyhow::Result<Lines> {
        let thinking = Duration::from_millis(go.limit(Limit::MoveTime).unwrap_or(0).unsigned_abs());
        let (deadline, identity) = (Deadline::after(self.review.timeout + thinking), &self.player.identity);
        if identity.declares("MultiPV") {
            let count = Some(wanted.to_string()).filter(|count| identity.ruling_out("MultiPV", count).is_none());
            let command = identity.set_option("MultiPV", count.as_deref().unwrap_or("1"));
            // If this fails, the search fails too, and gives a better message.
            self.player.process.send(&command.to_string(), deadline).ok();
        }
        let (mut whole, mut latest, mut first, mut refusal) = (Lines::new(), Lines::new(), None, None);
        let listen = |reply| match reply {
            Reply::Error(error) => drop(refusal.get_or_insert(error)),
            Reply::Info(info) if info.bound.is_none() => {
                let Some(value) = Value::of_line(&info, game.rule_set()) else { return };
                if info.multipv.is_none_or(|rank| rank == 1) {
                    first = Some(value);
                    latest.clear();
                }
                let mv = info.pv.first().and_then(|word| game.parse_move(word).ok());
                let new = mv.filter(|&mv| latest.iter().all(|&(other, _)| other != mv));
                latest.extend(new.map(|mv| (mv, value)));
                if latest.len() == wanted {
                    whole = std::mem::take(&mut latest);
                }
            }
            _ => {}
        };
        let begun = self.player.go(game, &game.history(), go.clone(), deadline);
        let word = begun.and_then(|()| self.player.best_move(deadline, listen)).map_err(with_hint)?;
        self.player.check_memory()?;
        if let Some(error) = refusal {
            bail!("the engine said: {}", excerpt(&error.to_string(), LONGEST_MESSAGE));
        }
        if !whole.is_empty() {
            return Ok(whole);
        }
        let value = first.context("the engine gave no score; to judge, it must print 'info score' before its move")?;
        let mv = game.parse_move(&word).with_context(|| format!("the engine played {}", quote(&word)))?;
        Ok(vec![(mv, value)])
    }
}
