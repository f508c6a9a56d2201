//! What a review found, as text, JSON, a suite and PGN.

use std::collections::{HashMap, HashSet};
use std::{fmt, io};

use serde::Serialize;

use super::Review;
use super::game::{Mistake, ReviewedGame, worst_of};
use super::value::tidy;
use crate::game::Game;
use crate::host::console::{LONGEST_NAME, aligned};
use crate::host::outputs::{REVIEWER_TAG, sealed};
use crate::host::source::Source;
use crate::host::suite::epd::Lesson;
use crate::text::{count, excerpt, join};

#[derive(Default, Serialize)]
struct Player {
    name: String,
    games: u64,
    points: f64,
    /// The points that the draws gave or took.
    luck: Option<f64>,
    moves: u64,
    mistakes: u64,
    mistakes_per_game: f64,
    /// Over all the moves, mistakes or not.
    mean_loss: f64,
}

#[derive(Serialize)]
pub(crate) struct Report {
    /// The rule sets, with commas between them.
    game: String,
    threshold: f64,
    players: Vec<Player>,
    mistakes: Vec<Mistake>,
    games: Vec<ReviewedGame>,
}

impl Report {
    pub(super) fn new(review: &Review, names: &[String], mut games: Vec<ReviewedGame>) -> Self {
        let mistakes: Vec<Mistake> = games.iter_mut().flat_map(|game| std::mem::take(&mut game.mistakes)).collect();
        let mut by_name: HashMap<&str, Player> = HashMap::new();
        for game in &games {
            let of_x = game.result.map(|result| f64::from(result.half_points_of_x()) / 2.0);
            let seats = [(&game.x, of_x, 1.0), (&game.o, of_x.map(|points| 1.0 - points), -1.0)];
            for ((name, points, sign), (moves, loss)) in seats.into_iter().zip(game.sides) {
                let player = by_name.entry(name).or_default();
                player.games += 1;
                player.points += points.unwrap_or(0.0);
                player.luck = game.luck.map(|luck| tidy(player.luck.unwrap_or(0.0) + sign * luck)).or(player.luck);
                player.moves += moves;
                player.mean_loss += loss;
            }
        }
        mistakes.iter().for_each(|mistake| by_name.entry(&mistake.player).or_default().mistakes += 1);
        let names = names.iter().filter(|name| review.includes(name));
        let players = names.filter_map(|name| {
            let sums = by_name.remove(name.as_str())?;
            let mistakes_per_game = tidy(sums.mistakes as f64 / sums.games as f64);
            let mean_loss = tidy(sums.mean_loss / sums.moves.max(1) as f64);
            Some(Player { name: name.clone(), mistakes_per_game, mean_loss, ..sums })
        });
        let (players, mut seen) = (players.collect(), HashSet::new());
        let game = join(games.iter().map(|game| game.game.name()).filter(|&name| seen.insert(name)), ", ");
        Self { game, threshold: review.threshold, players, mistakes, games }
    }

    /// Writes the games that were reviewed, in the order of their source.
    pub(crate) fn write_pgn(&self, source: &Source, out: &mut dyn io::Write) -> anyhow::Result<()> {
        let is_reviewed = |id| self.games.binary_search_by_key(&id, |game| game.id).is_ok();
        let written = source.games(is_reviewed, |game, pgn| {
            let (mut pgn, first) = (pgn(), self.mistakes.partition_point(|mistake| mistake.id < game.id));
            for mistake in self.mistakes[first..].iter().take_while(|mistake| mistake.id == game.id) {
                let Some(ply) = pgn.plies.get_mut(mistake.ply - 1) else { continue };
                ply.mark_as_mistake();
                ply.add_comment(&format!("{} {}. The {}.", mistake.best, mistake.merit(), mistake.cost()));
                pgn.add_variation(mistake.ply - 1, &mistake.best);
            }
            pgn.set_tag(REVIEWER_TAG[0], REVIEWER_TAG[1]);
            Ok(out.write_all(sealed(&pgn.to_string()).as_bytes())?)
        });
        written.map(drop)
    }

    pub(crate) fn lessons(&self) -> impl Iterator<Item = &Lesson> {
        self.mistakes.iter().flat_map(|mistake| &mistake.lesson)
    }

    fn write_players(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut names = aligned(["Player"].into_iter().chain(self.players.iter().map(|player| player.name.as_str())));
        let has_luck = self.players.iter().any(|player| player.luck.is_some());
        let luck = if has_luck { "      Luck" } else { "" };
        write!(f, "\n\n{}    Games  Mistakes a game  Mean loss    Points{luck}", names.remove(0))?;
        for (name, Player { games, mistakes_per_game, mean_loss, points, luck, .. }) in names.iter().zip(&self.players)
        {
            write!(f, "\n{name}  {games:7}  {mistakes_per_game:15.2}  {mean_loss:9.3}  {points:8.1}")?;
            luck.map_or(Ok(()), |luck| write!(f, "  {luck:+8.2}"))?;
        }
        write!(
            f,
            "\n\nA move's loss is the expected score that it gives up, where a win is 1.\n\
             A mistake loses more than {}, or anything at all if neither value is an estimate.",
            self.threshold
        )?;
        f.write_str(if has_luck { "\nLuck is the points that the draws from the bag gave or took." } else { "" })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (games, mistakes) = (count(self.games.len() as u64, "game"), count(self.mistakes.len() as u64, "mistake"));
        write!(f, "{games} of {}, {mistakes}", self.game)?;
        self.write_players(f)?;
        if let incomplete @ 1.. = self.games.iter().filter(|game| game.incomplete).count() as u64 {
            write!(
                f,
                "\nIn {}, some moves had no exact value. In Tic Tac Two such a move is marked only if it loses by force,\n\
                 so earlier mistakes may be unseen.",
                count(incomplete, "game")
            )?;
        }
        let worst = worst_of(&self.mistakes);
        if worst.len() < self.mistakes.len() {
            write!(f, "\n\nThese are the worst mistakes; --json lists them all.")?;
        }
        for mistake @ Mistake { id, ply, player, played, best, fen, rules, .. } in worst {
            let player = excerpt(player, LONGEST_NAME);
            write!(f, "\n\nGame {id}, ply {ply}: {player} played {played}, and {best} {}.", mistake.merit())?;
            write!(f, "\nIts {}.", mistake.cost())?;
            Game::from_fen(*rules, fen).map_or(Ok(()), |game| write!(f, "\n{game}"))?;
        }
        Ok(())
    }
}
