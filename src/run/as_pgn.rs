//! A played game as PGN, and a game of a PGN file as one that was played.

use super::{Forfeit, ForfeitReason, GameRecord, GameResult, Limits, Ply, Settings, Termination, TimeControl};
use crate::game::{Game, Setup, Side};
use crate::pgn::{Pgn, ending_tags};
use crate::protocol::InfoScore;

const CLOCK_TAGS: [&str; 2] = ["WhiteTimeControl", "BlackTimeControl"];
const BOOK: &str = "book";

/// The standard has no form for a fixed time, so that is written as a period of one move.
fn time_control(limits: Limits) -> String {
    let per_move = limits.st.map(|seconds| format!("1/{seconds}"));
    limits.tc.map(|clock| clock.to_string()).or(per_move).unwrap_or("-".into())
}

impl Ply {
    /// What the engine said of it, as in `+0.25/7 0.031s`. It is empty if that is not known.
    pub(crate) fn annotation(&self) -> String {
        let Some(milliseconds) = self.time else { return if self.is_book { BOOK } else { "" }.into() };
        let score = self.score.map(|score| match score {
            InfoScore::Centipawns(value) => format!("{:+.2}", value as f64 / 100.0),
            InfoScore::Mate(moves) => format!("{}M{}", if moves < 0 { '-' } else { '+' }, moves.unsigned_abs()),
        });
        let evaluation = score.map(|score| format!("{score}/{} ", self.depth.unwrap_or(0)));
        format!("{}{:.3}s", evaluation.unwrap_or_default(), milliseconds / 1000.0)
    }

    /// Takes in a comment, if it is what `annotation` writes.
    fn read_annotation(&mut self, comment: &str) -> Option<()> {
        let (evaluation, time) = comment.rsplit_once(' ').unwrap_or(("", comment));
        let seconds: f64 = time.strip_suffix('s')?.parse().ok().filter(|seconds: &f64| seconds.is_finite())?;
        let (score, depth) = evaluation.split_once('/').unwrap_or_default();
        self.score = match score.contains('M') {
            true => score.replace('M', "").parse().ok().map(InfoScore::Mate),
            false => score.parse().ok().map(|pawns: f64| InfoScore::Centipawns((pawns * 100.0).round() as i64)),
        };
        (self.time, self.depth) = (Some((seconds * 1000.0).round()), depth.parse().ok());
        Some(())
    }
}

impl GameRecord {
    pub(crate) fn as_pgn(&self, settings: &Settings) -> Pgn {
        let setup = Setup::new(self.game).with_move_limit(self.move_limit);
        let words: Vec<String> = self.moves().map(str::to_owned).collect();
        let mut pgn = Pgn::new(setup, self.fen.clone(), &words, self.result_as_pgn());
        for (written, ply) in pgn.plies.iter_mut().zip(&self.plies) {
            written.add_comment(&ply.annotation());
        }
        let clock_of = |name| settings.engine(name).map_or("?".into(), |entrant| time_control(entrant.engine.limits));
        let clocks = [clock_of(&self.x), clock_of(&self.o)];
        let [termination, reason] = ending_tags(self.termination.name());
        let tags = [
            ("Event", "tictac match"),
            ("Date", &self.date.as_deref().unwrap_or("????.??.??").replace('-', ".")),
            ("Round", &self.pair().to_string()),
            ("White", &self.x),
            ("Black", &self.o),
            ("GameId", &self.id.to_string()),
            termination,
            reason,
            ("TimeControl", if clocks[0] == clocks[1] { &clocks[0] } else { "?" }),
        ];
        let own_clocks =
            CLOCK_TAGS.into_iter().zip(clocks.iter().map(String::as_str)).filter(|_| clocks[0] != clocks[1]);
        tags.into_iter().chain(own_clocks).for_each(|(name, value)| pgn.set_tag(name, value));
        pgn
    }

    /// `end` is the game after its last move. A player with no name is called after its side.
    pub(crate) fn of_pgn(id: u64, pgn: &Pgn, end: &Game) -> Self {
        let names = Side::BOTH.map(|side| pgn.player(side).map_or(side.capital().to_string(), str::to_owned));
        let mut record = Self::new(id, names, end);
        let mut is_in_book = true;
        for (ply, written) in record.plies.iter_mut().zip(&pgn.plies) {
            is_in_book &= written.comments().any(|comment| comment == BOOK);
            ply.is_book = is_in_book;
            ply.draw.clone_from(&written.draw);
            written.comments().find_map(|comment| ply.read_annotation(comment));
        }
        record.date = pgn.tag("Date").filter(|date| !date.contains('?')).map(|date| date.replace('.', "-"));
        record.result =
            [GameResult::P1Win, GameResult::P2Win, GameResult::Draw].into_iter().find(|it| it.as_pgn() == pgn.result);
        if record.result.is_some() {
            let by_the_rules = end.outcome().map(|outcome| outcome.reason().name());
            // Only a forfeit for memory can follow the move that ends a game.
            let stated = pgn.tag("Reason").filter(|&word| by_the_rules.is_none() || word == "memory");
            let word = stated.or(by_the_rules).unwrap_or("unknown");
            record.termination = match ForfeitReason::named(word).zip(record.winner()) {
                Some((reason, winner)) => {
                    let engine = record.player(!winner).clone();
                    Termination::Forfeit(Forfeit { reason, engine, cause: "forfeited".into(), log: None })
                }
                None => Termination::named(word),
            };
        }
        record
    }

    /// What can be told of a player's limits: its clock, or else the depths that it reported.
    pub(crate) fn limits_in(&self, pgn: &Pgn, side: Side, first_to_move: Side) -> Limits {
        let clock = pgn.tag(CLOCK_TAGS[side.index()]).or(pgn.tag("TimeControl")).and_then(TimeControl::parse);
        let own_plies = self.plies.iter().skip(usize::from(side != first_to_move)).step_by(2);
        let deepest = own_plies.filter_map(|ply| ply.depth?.try_into().ok()).max();
        match clock {
            Some(clock) if clock.moves == Some(1) && clock.increment == 0.0 => {
                Limits { st: Some(clock.base), ..Limits::default() }
            }
            Some(_) => Limits { tc: clock, ..Limits::default() },
            None => Limits { depth: deepest.filter(|&depth| depth > 0), ..Limits::default() },
        }
    }
}
