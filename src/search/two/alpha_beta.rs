//! Principal variation search. No move is pruned on a guess, so a forced result that it reports is always true, and a
//! search of depth `d` finds every forced result of up to `d + 1` plies.
//!
//! Moves that repetition could bar are searched last, and their value is capped (see `solve::repetition`). This hides
//! no win on the board, since the fastest win never needs a grid move that the opponent could take back.

use super::evaluation::evaluate;
use super::keys::{Keys, code, stored_move, turned};
use super::ordering::MoveOrdering;
use crate::game::cpu::accelerated;
use crate::game::two::{Move, Position};
use crate::search::control::{NodeCounter, Stopped};
use crate::search::transpositions::{Bound, Entry, Transpositions};
use crate::solve::repetition::{History, Stalling, Standing, Standings};

/// A win `n` plies from the root is worth `WIN - n`.
pub(super) const WIN: i32 = 30_000;
/// Values beyond this are results forced on the board. A win by repetition `n` plies from the root is worth `FORCED - n`.
pub(super) const FORCED: i32 = WIN - 10_000;
/// Values beyond this are forced results, on the board or by repetition. All others are estimates.
pub(super) const DECIDED: i32 = FORCED - 1000;
pub(super) const MAX_DEPTH: u32 = 60;
/// Puts threats before nearly all quiet moves.
const THREAT_MERIT: i32 = 30_000;
const MAX_PLY: usize = 3 * MAX_DEPTH as usize + 4;

pub(super) struct AlphaBeta<'a> {
    pub transpositions: &'a Transpositions,
    pub keys: Keys,
    pub history: &'a History,
    pub stalling: Stalling,
    /// Before this ply, parrying a threat costs no depth.
    pub extends_until: usize,
    /// Whether quiet positions are evaluated. In a weakened search they all count as even.
    evaluates: bool,
    ordering: MoveOrdering,
    /// A move list for each ply, kept to save allocating.
    lists: Vec<Vec<(i32, Move)>>,
}

/// The state of the search of one position's moves.
struct Frame {
    ply: usize,
    /// The depth to which the position after each move is searched.
    depth: i32,
    alpha: i32,
    beta: i32,
    best: i32,
    best_move: Option<Move>,
    searched: u32,
    /// Whether some move so far does not lose at once.
    survives: bool,
}

/// The value of the move that led to `next`, at `ply`, if the game ends there or with the reply.
#[inline(always)]
pub(super) fn sudden_value(next: &Position, ply: usize) -> Option<i32> {
    let win = WIN - ply as i32;
    match next.line_outcome() {
        Some(outcome) => Some(outcome.winner().map_or(0, |winner| if winner == next.turn() { -win } else { win })),
        None => next.can_win_at_once().then_some(1 - win),
    }
}

/// Forced results are stored as distances from their position, and used as distances from the root.
#[inline(always)]
fn shifted(value: i32, plies: i32) -> i32 {
    if value.abs() > DECIDED { value + value.signum() * plies } else { value }
}

impl<'a> AlphaBeta<'a> {
    pub(super) fn new(
        transpositions: &'a Transpositions,
        keys: Keys,
        history: &'a History,
        stalling: Stalling,
        evaluates: bool,
        thread: usize,
    ) -> Self {
        let (ordering, lists) = (MoveOrdering::new(MAX_PLY, thread), vec![Vec::new(); MAX_PLY]);
        Self { transpositions, keys, history, stalling, extends_until: 0, evaluates, ordering, lists }
    }

    /// The value of a position that shows no line, and whose mover cannot win at once.
    #[inline(always)]
    pub(super) fn value(
        &mut self,
        counter: &mut NodeCounter,
        position: &Position,
        ply: usize,
        depth: i32,
        window: (i32, i32),
    ) -> Result<i32, Stopped> {
        counter.count_node()?;
        let threatened = position.is_under_threat();
        if depth <= 0 && !threatened {
            return Ok(self.quiet_value(position, ply));
        }
        let depth = if threatened && ply < self.extends_until { depth } else { depth - 1 };
        self.branch(counter, position, ply, depth, window, threatened)
    }

    #[inline(always)]
    fn quiet_value(&self, position: &Position, ply: usize) -> i32 {
        if position.is_stuck() {
            ply as i32 - WIN
        } else if self.evaluates {
            evaluate(position)
        } else {
            0
        }
    }

    /// Searches the moves of a position, each to `depth`. Below 0, it only looks for a move that does not lose at once.
    #[inline(never)]
    fn branch(
        &mut self,
        counter: &mut NodeCounter,
        position: &Position,
        ply: usize,
        depth: i32,
        window: (i32, i32),
        threatened: bool,
    ) -> Result<i32, Stopped> {
        accelerated(
            #[inline(always)]
            || {
                if depth < 0 {
                    Ok(self.survival(position, ply))
                } else {
                    self.best_value(counter, position, ply, depth, window, threatened)
                }
            },
        )
    }

    #[inline(always)]
    fn survival(&self, position: &Position, ply: usize) -> i32 {
        let mut best = ply as i32 - WIN;
        let survives = position.any_move(
            #[inline(always)]
            |mv| sudden_value(&position.after(mv), ply + 1).map(|value| best = best.max(value)).is_none(),
        );
        if survives { best.max(self.quiet_value(position, ply)) } else { best }
    }

    #[inline(always)]
    fn best_value(
        &mut self,
        counter: &mut NodeCounter,
        position: &Position,
        ply: usize,
        depth: i32,
        (alpha, beta): (i32, i32),
        threatened: bool,
    ) -> Result<i32, Stopped> {
        // No result comes sooner than being stuck now, or leaving the opponent stuck.
        let (worst, ideal) = (ply as i32 - WIN, WIN - ply as i32 - 1);
        if ideal <= alpha || worst >= beta {
            return Ok(if worst >= beta { worst } else { ideal });
        }
        let (key, symmetry) = self.keys.of(position);
        let entry = self.transpositions.probe(key);
        if let Some(entry) = entry {
            let value = shifted(entry.value, -(ply as i32));
            // A forced result holds at any depth, though a deeper search might find a sooner one.
            let forced = value > DECIDED && value >= beta && entry.bound != Bound::Upper
                || value < -DECIDED && value <= alpha && entry.bound != Bound::Lower;
            if forced || i32::from(entry.depth) >= depth && entry.bound.settles(value, alpha, beta) {
                return Ok(value);
            }
        }

        let mut frame = Frame { ply, depth, alpha, beta, best: worst, best_move: None, searched: 0, survives: false };
        let remembered = entry.and_then(|entry| stored_move(position, entry.mv, symmetry));
        let standings = if threatened { Standings::ALL_FIRM } else { self.history.standings(position) };
        self.try_firm_moves(counter, position, &mut frame, remembered, standings)?;
        if frame.best < frame.beta && !threatened {
            self.try_barrable_moves(counter, position, &mut frame, standings)?;
        }

        let Frame { best, best_move, .. } = frame;
        if let Some(mv) = best_move.filter(|_| best >= beta) {
            self.ordering.reward(ply, mv, depth + 1);
        }
        if best.abs() > FORCED {
            self.transpositions.note_forced_result((WIN - best.abs()) as u32 - ply as u32);
        }
        if let Some(mv) = best_move {
            let bound = Bound::of(best, alpha, beta);
            let mv = remembered.filter(|_| bound == Bound::Upper).unwrap_or(mv);
            let (value, mv) = (shifted(best, ply as i32), code(turned(mv, symmetry, position.size())));
            self.transpositions.store(key, Entry { value, mv, depth: depth as u8, bound });
        }
        Ok(best)
    }

    #[inline(always)]
    fn try_firm_moves(
        &mut self,
        counter: &mut NodeCounter,
        position: &Position,
        frame: &mut Frame,
        remembered: Option<Move>,
        standings: Standings,
    ) -> Result<(), Stopped> {
        let ply = frame.ply;
        let [first_killer, second_killer] = self.ordering.killers(ply);
        let early = [remembered, first_killer, second_killer];
        for (at, &mv) in early.iter().enumerate() {
            if let Some(mv) = mv.filter(|&mv| position.has_move(mv) && !early[..at].contains(&Some(mv)))
                && standings.of(mv) == Standing::Firm
                && let Some(next) = frame.survivor(position, mv)
            {
                self.try_move(counter, frame, mv, &next)?;
            }
            if frame.best >= frame.beta {
                return Ok(());
            }
        }

        let mut list = std::mem::take(&mut self.lists[ply]);
        list.clear();
        position.for_each_move(
            #[inline(always)]
            |mv| {
                if standings.of(mv) == Standing::Firm
                    && let Some(next) = frame.survivor(position, mv)
                {
                    let threatens = i32::from(next.is_under_threat());
                    list.push((self.ordering.merit(ply, mv) + THREAT_MERIT * threatens, mv));
                }
            },
        );
        for at in 0..list.len() {
            if frame.best >= frame.beta {
                break;
            }
            // Past the first few, a cut-off is too unlikely to pay for sorting.
            if at < 4 + 4 * frame.depth as usize {
                let top = (at..list.len()).max_by_key(|&other| list[other].0).unwrap_or(at);
                list.swap(at, top);
            }
            let mv = list[at].1;
            if !early.contains(&Some(mv)) {
                self.try_move(counter, frame, mv, &position.after(mv))?;
                if frame.best >= frame.beta {
                    list[..at].iter().for_each(|&(_, tried)| self.ordering.penalise(ply, tried, frame.depth + 1));
                }
            }
        }
        self.lists[ply] = list;
        Ok(())
    }

    #[inline(always)]
    fn try_barrable_moves(
        &mut self,
        counter: &mut NodeCounter,
        position: &Position,
        frame: &mut Frame,
        standings: Standings,
    ) -> Result<(), Stopped> {
        let mut ceiling = frame.ply as i32 - FORCED;
        if frame.survives && frame.best >= ceiling {
            return Ok(());
        }
        let mut list = std::mem::take(&mut self.lists[frame.ply]);
        list.clear();
        position.for_each_move(|mv| list.extend((standings.of(mv) != Standing::Firm).then_some((0, mv))));
        if !frame.survives {
            let barrable = list.iter().map(|&(_, mv)| mv).filter(|&mv| standings.of(mv) == Standing::Barrable);
            match self.worst_safe_move(counter, position, frame, barrable)? {
                // With no safe move left to use up, the player is excused.
                None => ceiling = WIN,
                Some((mv, value)) if value > ceiling || frame.alpha >= ceiling => {
                    frame.offer(mv, value.max(ceiling));
                    list.clear();
                }
                Some(_) => {}
            }
        }
        let beta = frame.beta.min(ceiling);
        for &(_, mv) in &list {
            let alpha = frame.alpha.max(frame.best);
            if frame.best < beta
                && let Some(next) = frame.survivor(position, mv)
            {
                let value = match alpha < beta {
                    true => -self.value(counter, &next, frame.ply + 1, frame.depth, (-beta, -alpha))?,
                    false => ceiling,
                };
                frame.offer(mv, value.min(ceiling));
            }
        }
        self.lists[frame.ply] = list;
        Ok(())
    }

    /// The worst move that does not lose at once, which gives a cornered player's value. If that value is no better than
    /// an immediate loss by repetition, it is only an upper bound.
    fn worst_safe_move(
        &mut self,
        counter: &mut NodeCounter,
        position: &Position,
        frame: &Frame,
        moves: impl Iterator<Item = Move>,
    ) -> Result<Option<(Move, i32)>, Stopped> {
        let turns = i32::from(self.stalling.cornered_turns());
        let delay = |value: i32| if (DECIDED + 1..=FORCED).contains(&value) { 2 * turns } else { 0 };
        let alpha = frame.alpha.max(frame.best).max(frame.ply as i32 - FORCED);
        let (alpha, beta) = (alpha + delay(alpha), (frame.beta + delay(frame.beta)).max(alpha + 1));
        let mut worst = None::<(Move, i32)>;
        for mv in moves.filter(|&mv| sudden_value(&position.after(mv), 0).is_none()) {
            let least = worst.map_or(i32::MAX, |(_, value)| value);
            if least <= alpha {
                break;
            }
            let value =
                -self.value(counter, &position.after(mv), frame.ply + 1, frame.depth, (-beta.min(least), -alpha))?;
            worst = if value < least { Some((mv, value)) } else { worst };
        }
        Ok(worst.map(|(mv, value)| (mv, value - delay(value))))
    }

    #[inline(always)]
    fn try_move(
        &mut self,
        counter: &mut NodeCounter,
        frame: &mut Frame,
        mv: Move,
        next: &Position,
    ) -> Result<(), Stopped> {
        let (alpha, beta) = (frame.alpha.max(frame.best), frame.beta);
        let mut ceiling = if frame.searched == 0 || frame.depth == 0 { beta } else { alpha + 1 };
        frame.searched += 1;
        loop {
            let value = -self.value(counter, next, frame.ply + 1, frame.depth, (-ceiling, -alpha))?;
            if ceiling == beta || value <= alpha || value >= beta {
                frame.offer(mv, value);
                return Ok(());
            }
            ceiling = beta;
        }
    }
}

impl Frame {
    #[inline(always)]
    fn offer(&mut self, mv: Move, value: i32) {
        if value > self.best {
            (self.best, self.best_move) = (value, Some(mv));
        }
    }

    /// The position after a move, if it needs a search. If the game ends with the move or the reply, this records the
    /// value and returns `None`.
    #[inline(always)]
    fn survivor(&mut self, position: &Position, mv: Move) -> Option<Position> {
        let next = position.after(mv);
        match sudden_value(&next, self.ply + 1) {
            Some(value) => self.offer(mv, value),
            None => {
                self.survives = true;
                return Some(next);
            }
        }
        None
    }
}
