//! What each command does to the game and the settings, and what it answers.

use std::sync::Arc;

use super::hosted::HostedGame;
use super::options::Settings;
use super::output::Output;
use super::queries;
use super::search::{Search, best_move_reply, perft_reply};
use crate::game::{Game, Outcome, RuleSet, Setup};
use crate::protocol::lines::Fault;
use crate::protocol::{Command, Error, ErrorCode, Query, Reply, Verb};
use crate::search::Searcher;
use crate::text::{self, quote};

const HELP: &str = "\
d                              draw the game
play MOVES                     make moves: c3, c3d4 or @d3; in Trek 0,1, and +m for a draw
bestmove MOVE|resign           play a player's answer
end RESULT REASON              end the game off the board, as in end p2win time
undo [N]                       take back N plies, or such an ending
settag NAME VALUE              set a tag of the PGN
go [movetime MS] [depth N]     suggest a move; go infinite thinks until stop
stop, wait                     end the search, or let it end
query Q                        ask for moves, result, fen, history, pgn, score, bag, state or legal M
position startpos|fen F [moves MOVES], or position pgn TEXT
setoption name N value V       such as: setoption name Game value trek
uginewgame                     begin again
ugi, isready, debug on|off     list the options; wait for readyok; log to standard error
help, quit                     protocol.md has the rest";

pub(super) enum Effect {
    None,
    Start(Arc<Search>),
    Debug(bool),
    Quit,
}

/// The last `position`, kept until another command changes the game. When a host sends the whole game again, only its
/// new moves need to be played.
struct LastPosition {
    setup: Setup,
    fen: Option<String>,
    moves: String,
    words: usize,
}

pub(super) struct Session {
    pub settings: Settings,
    /// `None` after a refused `position`.
    game: Option<HostedGame>,
    last_position: Option<LastPosition>,
}

fn no_position() -> Error {
    Error::new(ErrorCode::NoPosition, "the last position was refused, so there is no game; send position or uginewgame")
}

impl Session {
    pub(super) fn new(rule_set: RuleSet, searcher: Searcher) -> Self {
        let settings = Settings::new(rule_set, searcher);
        let game = Some(HostedGame::new(Game::start(settings.setup)));
        Self { settings, game, last_position: None }
    }

    pub(super) fn handle(&mut self, line: &str, fault: Option<Fault>, output: &mut Output) -> Effect {
        let command = match fault {
            None => line.parse(),
            Some(Fault::TooLong) => Err(Error::new(
                ErrorCode::LineTooLong,
                format!(
                    "the line that begins {} is longer than 1 MiB; send its moves in parts, with play",
                    quote(line)
                ),
            )),
            Some(Fault::BadEncoding) => Err(Error::new(
                ErrorCode::BadEncoding,
                format!("{} is not text; send UTF-8, or UTF-16 with a byte-order mark", quote(line)),
            )),
        };
        command.and_then(|command| self.execute(command, output)).unwrap_or_else(|error| {
            output.say(Reply::Error(error));
            self.refuse(line, output)
        })
    }

    /// Sends the answer that a host may be waiting for after a failed line, so that it does not hang.
    fn refuse(&mut self, line: &str, output: &mut Output) -> Effect {
        match Verb::of(line) {
            Some(Verb::Query) => output.say(Reply::Response("error".into())),
            Some(Verb::Go) if text::words(line).any(|word| word.eq_ignore_ascii_case("perft")) => {
                output.say(perft_reply(None))
            }
            Some(Verb::Go) => output.say(best_move_reply(None)),
            Some(Verb::Position) => (self.game, self.last_position) = (None, None),
            Some(Verb::IsReady) => output.say(Reply::ReadyOk),
            Some(Verb::Ugi) => self.introduce(Reply::UgiOk, output),
            Some(Verb::Uci) => self.introduce(Reply::UciOk, output),
            Some(Verb::Quit) => return Effect::Quit,
            _ => {}
        }
        Effect::None
    }

    fn execute(&mut self, command: Command, output: &mut Output) -> Result<Effect, Error> {
        match command {
            Command::Ugi => self.introduce(Reply::UgiOk, output),
            Command::Uci => self.introduce(Reply::UciOk, output),
            Command::IsReady => output.say(Reply::ReadyOk),
            Command::SetOption(name, value) => {
                if self.settings.set(output, &name, &value)? {
                    self.restart();
                }
            }
            Command::NewGame => {
                self.settings.new_game();
                self.restart();
            }
            Command::Position(fen, moves) => self.set_position(fen, moves)?,
            Command::PositionPgn(text) => {
                (self.game, self.last_position) = (Some(HostedGame::of_pgn(&text, self.settings.setup.seed)?), None);
            }
            Command::Play(moves) => self.game_to_change()?.play(&moves, 0).map(drop)?,
            Command::BestMove(word) => self.game_to_change()?.answer(&word)?,
            Command::End(result, reason) => {
                let ending = Outcome::stated(&result, &reason).map_err(Error::bad_argument)?;
                self.game_to_change()?.end(ending)?;
            }
            Command::Undo(steps) => self.game_to_change()?.undo(steps)?,
            Command::SetTag(name, value) => self.game_to_change()?.set_tag(&name, &value)?,
            Command::Go(_) | Command::Perft(_) => {
                let search = Search::new(command, Arc::clone(self.game()?), &self.settings.searcher, output)?;
                return Ok(Effect::Start(search.into()));
            }
            // The queue has already given these their effect.
            Command::Stop | Command::Wait => {}
            Command::Quit => return Ok(Effect::Quit),
            Command::Query(Query::GameOver) if self.game.is_none() => output.say(Reply::Response("true".into())),
            Command::Query(Query::Pgn) => {
                output.say(Reply::Response(self.game.as_ref().ok_or_else(no_position)?.pgn()))
            }
            Command::Query(query) => output.say(Reply::Response(queries::answer(self.game()?, query)?)),
            Command::Legal(mv) => match self.game()?.check_word(&mv) {
                Ok(()) => output.say(Reply::Response("true".into())),
                Err(why) => output.say(Reply::Response(format!("false {}", why.kind()))),
            },
            Command::Diagram => output.say(Reply::Text(self.game()?.to_string())),
            Command::Help => output.say(Reply::Text(HELP.into())),
            Command::Debug(on) => return Ok(Effect::Debug(on)),
        }
        Ok(Effect::None)
    }

    fn introduce(&self, last: Reply, output: &mut Output) {
        output.say(Reply::Name(concat!("tictac ", env!("CARGO_PKG_VERSION")).into()));
        output.say(Reply::Author("the tictac developers".into()));
        self.settings.declarations().for_each(|option| output.say(option));
        output.say(last);
    }

    fn game(&self) -> Result<&Arc<Game>, Error> {
        self.game.as_ref().map(|hosted| &hosted.game).ok_or_else(no_position)
    }

    fn game_to_change(&mut self) -> Result<&mut HostedGame, Error> {
        self.last_position = None;
        self.game.as_mut().ok_or_else(no_position)
    }

    fn restart(&mut self) {
        (self.game, self.last_position) = (Some(HostedGame::new(Game::start(self.settings.setup))), None);
    }

    fn set_position(&mut self, fen: Option<String>, moves: String) -> Result<(), Error> {
        let setup = self.settings.setup;
        let continued =
            self.last_position.take().filter(|last| last.setup == setup && last.fen == fen).and_then(|last| {
                let new = moves.strip_prefix(&last.moves)?;
                (last.words == 0 || new.chars().next().is_none_or(text::is_space)).then_some((new, last.words))
            });
        let words = if let Some((new, earlier)) = continued {
            self.game_to_change()?.play(new, earlier)?
        } else {
            self.game = Some(HostedGame::at(setup, fen.as_deref(), &moves)?);
            text::words(&moves).count()
        };
        self.last_position = Some(LastPosition { setup, fen, moves, words });
        Ok(())
    }
}
