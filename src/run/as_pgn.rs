//! A stored game as PGN, and a game of a PGN file as one that was stored.

use super::record::Unstored;
use super::{EngineConfig, Forfeit, GameRecord, GameResult, Settings, TimeControl};
use crate::game::{Game, Setup, Side};
use crate::pgn::Pgn;
use crate::protocol::InfoScore;

const CLOCK_TAGS: [&str; 2] = ["WhiteTimeControl", "BlackTimeControl"];
const BOOK: &str = "book";
/// Each `reason` of a forfeit, and its `Termination`.
const FORFEITS: [(&str, &str); 4] = [
    ("time", "time forfeit"),
    ("crash", "abandoned"),
    ("illegal-move", "rules infraction"),
    ("memory", "rules infraction"),
];

/// The standard has no form for a fixed time, so that is written as a period of one move.
fn time_control(engine: &EngineConfig) -> String {
    let per_move = engine.st.map(|seconds| format!("1/{seconds}"));
    engine.clock().map(|clock| clock.to_string()).or(per_move).unwrap_or("-".into())
}

/// What an engine said of a ply: its milliseconds, depth and score.
type Said = (f64, Option<u64>, Option<InfoScore>);

/// Reads what `annotation` writes.
fn said(comment: &str) -> Option<Said> {
    let (evaluation, time) = comment.rsplit_once(' ').unwrap_or(("", comment));
    let seconds: f64 = time.strip_suffix('s')?.parse().ok().filter(|seconds: &f64| seconds.is_finite())?;
    let (score, depth) = evaluation.split_once('/').unwrap_or_default();
    let score = match score.contains('M') {
        true => score.replace('M', "").parse().ok().map(InfoScore::Mate),
        false => score.parse().ok().map(|pawns: f64| InfoScore::Centipawns((pawns * 100.0).round() as i64)),
    };
    Some(((seconds * 1000.0).round(), depth.parse().ok(), score))
}

impl GameRecord {
    /// What the engine said of a ply, as in `+0.25/7 0.031s`. It is empty if that is not known.
    pub(crate) fn annotation(&self, ply: usize) -> String {
        let Some(milliseconds) = self.times.get(ply).copied().flatten() else {
            return if self.is_book(ply) { BOOK } else { "" }.into();
        };
        let score = self.scores.get(ply).copied().flatten().map(|score| match score {
            InfoScore::Centipawns(value) => format!("{:+.2}", value as f64 / 100.0),
            InfoScore::Mate(moves) => format!("{}M{}", if moves < 0 { '-' } else { '+' }, moves.unsigned_abs()),
        });
        let depth = self.depths.get(ply).copied().flatten().unwrap_or(0);
        format!("{}{:.3}s", score.map(|score| format!("{score}/{depth} ")).unwrap_or_default(), milliseconds / 1000.0)
    }

    pub(crate) fn as_pgn(&self, settings: &Settings) -> Pgn {
        let setup = Setup::new(self.game).with_move_limit(self.move_limit);
        let mut pgn = Pgn::new(setup, self.fen.clone(), &self.moves, self.result.as_pgn());
        for (index, ply) in pgn.plies.iter_mut().enumerate() {
            ply.add_comment(&self.annotation(index));
        }
        let clocks = [&self.x, &self.o].map(|name| settings.engine(name).map_or("?".into(), time_control));
        let termination = FORFEITS.iter().find(|(reason, _)| *reason == self.reason).map_or("normal", |(_, it)| it);
        let tags = [
            ("Event", "tictac match"),
            ("Date", &self.date.as_deref().unwrap_or("????.??.??").replace('-', ".")),
            ("Round", &self.pair.to_string()),
            ("White", &self.x),
            ("Black", &self.o),
            ("GameId", &self.id.to_string()),
            ("Termination", termination),
            ("Reason", &self.reason),
            ("TimeControl", if clocks[0] == clocks[1] { &clocks[0] } else { "?" }),
        ];
        let own_clocks =
            CLOCK_TAGS.into_iter().zip(clocks.iter().map(String::as_str)).filter(|_| clocks[0] != clocks[1]);
        tags.into_iter().chain(own_clocks).for_each(|(name, value)| pgn.set_tag(name, value));
        pgn
    }

    /// `end` is the game after its last move. A player with no name is called after its side.
    pub(crate) fn of_pgn(id: u64, pgn: &Pgn, end: &Game) -> Self {
        let [x, o] = Side::BOTH.map(|side| pgn.player(side).map_or(side.capital().to_string(), str::to_owned));
        let result =
            [GameResult::P1Win, GameResult::P2Win, GameResult::Draw].into_iter().find(|it| it.as_pgn() == pgn.result);
        let stated = pgn.tag("Reason").filter(|_| result.is_some());
        let by_the_rules = end.outcome().map(|outcome| outcome.reason().name());
        let reason = stated.or(by_the_rules).unwrap_or(if result.is_some() { "unknown" } else { "unfinished" });
        let winner = result.and_then(GameResult::winner).filter(|_| FORFEITS.iter().any(|(own, _)| *own == reason));
        let forfeit = winner.map(|winner| Forfeit {
            engine: [&o, &x][winner.index()].clone(),
            cause: "forfeited".into(),
            log: None,
        });
        let said: Vec<Option<Said>> = pgn.plies.iter().map(|ply| ply.comments().find_map(said)).collect();
        let book_plies = pgn.plies.iter().take_while(|ply| ply.comments().any(|it| it == BOOK)).count();
        Self {
            id,
            pair: id.div_ceil(2),
            game: end.rule_set(),
            move_limit: end.move_limit(),
            seed: None,
            fen: end.first_fen(),
            moves: end.move_list(),
            result: result.unwrap_or(GameResult::Draw),
            reason: reason.into(),
            times: said.iter().map(|said| Some(said.as_ref()?.0)).collect(),
            depths: said.iter().map(|said| said.as_ref()?.1).collect(),
            scores: said.iter().map(|said| said.as_ref()?.2).collect(),
            date: pgn.tag("Date").filter(|date| !date.contains('?')).map(|date| date.replace('.', "-")),
            unstored: Some(Unstored { book_plies, is_finished: result.is_some() }),
            forfeit,
            x,
            o,
        }
    }

    /// The players, with what can be told of their limits: their clocks, or else the depths that they reported.
    pub(crate) fn players_in(&self, pgn: &Pgn, first_to_move: Side) -> [EngineConfig; 2] {
        Side::BOTH.map(|side| {
            let clock = pgn.tag(CLOCK_TAGS[side.index()]).or(pgn.tag("TimeControl")).and_then(TimeControl::parse);
            let st = clock.filter(|clock| clock.moves == Some(1) && clock.increment == 0.0).map(|clock| clock.base);
            let depths = self.depths.iter().skip(usize::from(side != first_to_move)).step_by(2).flatten();
            let depth =
                depths.max().and_then(|&depth| depth.try_into().ok()).filter(|&depth| depth > 0 && clock.is_none());
            EngineConfig {
                name: self.player(side).clone(),
                tc: clock.filter(|_| st.is_none()),
                st,
                depth,
                ..EngineConfig::default()
            }
        })
    }
}
