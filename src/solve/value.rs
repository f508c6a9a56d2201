//! The exact value of a position.

use std::fmt;

/// Bytes from here on are draws that repetition could decide.
const BY_REPETITION: u8 = 128;

/// For the side to move, with the plies to the end under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Win(u8),
    Draw,
    Loss(u8),
    /// Drawn on the board, but after so many plies repetition could bar the opponent's saving moves.
    MayWin(u8),
    /// The same for the mover, who has no such chance.
    MayLose(u8),
}

impl Value {
    /// As a table stores it.
    pub(crate) fn to_byte(self) -> u8 {
        match self {
            Value::Draw => 0,
            Value::Loss(plies) => 2 * plies + 1,
            Value::Win(plies) => 2 * plies + 2,
            Value::MayLose(plies) => BY_REPETITION + 2 * plies,
            Value::MayWin(plies) => BY_REPETITION + 2 * plies + 1,
        }
    }

    pub(crate) fn from_byte(byte: u8) -> Self {
        match (byte.checked_sub(BY_REPETITION), byte % 2) {
            _ if byte == 0 => Value::Draw,
            (None, 1) => Value::Loss(byte / 2),
            (None, _) => Value::Win(byte / 2 - 1),
            (Some(rest), 0) => Value::MayLose(rest / 2),
            (Some(rest), _) => Value::MayWin(rest / 2),
        }
    }

    /// The value with repetition left aside.
    pub(crate) fn on_the_board(self) -> Self {
        if matches!(self, Value::Win(_) | Value::Loss(_)) { self } else { Value::Draw }
    }

    /// The value of the move that leads to a position with this one.
    pub(crate) fn backed_up(self) -> Self {
        match self {
            Value::Win(plies) => Value::Loss(plies + 1),
            Value::Draw => Value::Draw,
            Value::Loss(plies) => Value::Win(plies + 1),
            Value::MayWin(plies) => Value::MayLose(plies + 1),
            Value::MayLose(plies) => Value::MayWin(plies + 1),
        }
    }

    /// Larger is better: fast wins first, and fast losses last. A mere chance to win by repetition adds nothing
    /// to a draw.
    pub(crate) fn merit(self) -> i32 {
        match self {
            Value::Win(plies) => 1000 - i32::from(plies),
            Value::Draw | Value::MayWin(_) => 0,
            Value::MayLose(plies) => i32::from(plies) - 500,
            Value::Loss(plies) => i32::from(plies) - 1000,
        }
    }
}

/// The value on the board.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Win(plies) => write!(f, "win {plies}"),
            Value::Loss(plies) => write!(f, "loss {plies}"),
            _ => f.write_str("draw"),
        }
    }
}
