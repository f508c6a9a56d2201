//! One game as JSON. Its first keys are those of a line of `games.jsonl`.

use serde::{Deserialize, Serialize};

use crate::game::{Game, Reason, RuleSet, Setup, Side, USUAL_MOVE_LIMIT};
use crate::pgn::{PLAYERS, Pgn, Step, ending_tags, is_ending_tag};

const RESULTS: [(&str, &str); 4] = [("p1win", "1-0"), ("p2win", "0-1"), ("draw", "1/2-1/2"), ("none", "*")];

pub(super) fn words_of(error: impl ToString) -> String {
    error.to_string()
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Entry {
    pub id: u64,
    pub game: RuleSet,
    pub move_limit: Option<u32>,
    pub x: String,
    pub o: String,
    pub fen: String,
    pub moves: Vec<String>,
    pub result: String,
    pub reason: String,
    /// The result as a sentence, if the moves do not show it.
    #[serde(skip_deserializing)]
    pub verdict: Option<String>,
    /// As text, since JavaScript's numbers are too short.
    pub seed: Option<String>,
    pub real_bag: bool,
    /// The tags that no other key gives.
    pub tags: Vec<(String, String)>,
    pub steps: Vec<Step>,
}

impl Entry {
    pub(super) fn of_pgn(id: u64, pgn: &Pgn) -> Self {
        let [x, o] = Side::BOTH.map(|side| pgn.player(side).unwrap_or_default().to_owned());
        let (game, real_bag) = (pgn.whole_game(0), pgn.tag("Bag") == Some("real"));
        let has_own_key =
            |name: &str| PLAYERS.into_iter().chain(real_bag.then_some("Bag")).any(|own| own.eq_ignore_ascii_case(name));
        let is_known = |value: &str| !matches!(value, "" | "?" | "????.??.??");
        Self {
            id,
            game: game.rule_set(),
            move_limit: Some(game.move_limit()),
            x,
            o,
            fen: game.first_fen(),
            moves: pgn.plies.iter().flat_map(|ply| ply.words()).cloned().collect(),
            result: game.result().into(),
            reason: pgn.tag("Reason").unwrap_or_default().into(),
            verdict: game.ending().map(words_of),
            seed: pgn.seed().map(words_of),
            real_bag,
            tags: pgn.tags.iter().filter(|(name, value)| !has_own_key(name) && is_known(value)).cloned().collect(),
            steps: pgn.steps().unwrap_or_default(),
        }
    }

    /// `game` as PGN, with this entry's players, tags and result. If the moves end the game, they decide the result.
    pub(super) fn describing(&self, game: &Game) -> Pgn {
        let mut pgn = Pgn::of(game);
        let own = [(PLAYERS[0], &*self.x), (PLAYERS[1], &self.o), ("Bag", if self.real_bag { "real" } else { "" })];
        let tags = self.tags.iter().map(|(name, value)| (&**name, &**value)).chain(own);
        tags.filter(|(_, value)| !value.is_empty()).for_each(|(name, value)| pgn.set_tag(name, value));

        let stated = RESULTS.iter().find(|(name, _)| *name == self.result).map_or("*", |(_, written)| written);
        let is_a_rule = Reason::OF_THE_RULES.iter().any(|it| it.name() == self.reason);
        let reason = match game.outcome() {
            // Only a forfeit for memory can follow the move that ends a game.
            Some(outcome) if self.reason != "memory" || !matches!(stated, "1-0" | "0-1") => outcome.reason().name(),
            _ => {
                pgn.result = stated;
                if is_a_rule || stated == "*" { "" } else { &self.reason }
            }
        };
        // The tags may tell of an ending that the game no longer has.
        if pgn.tag("Reason").map_or(!self.reason.is_empty(), |noted| noted != reason) {
            pgn.tags.retain(|(name, _)| !is_ending_tag(name));
            let tags = ending_tags(reason).into_iter().filter(|_| !reason.is_empty());
            tags.for_each(|(name, value)| pgn.set_tag(name, value));
        }
        pgn
    }

    pub(super) fn into_pgn(self) -> Result<String, String> {
        let setup = Setup::new(self.game).with_move_limit(self.move_limit.unwrap_or(USUAL_MOVE_LIMIT));
        let game = Game::from_position(setup, Some(&self.fen), &self.moves.join(" ")).map_err(words_of)?;
        let mut pgn = self.describing(&game);
        let ends_with_draw = self.moves.last().is_some_and(|word| word.starts_with('+'));
        if let Some(last) = pgn.plies.last_mut().filter(|_| !ends_with_draw) {
            last.draw = None;
        }
        pgn.annotate(&self.steps)?;
        Ok(pgn.to_string())
    }
}
