//! The exact value of a position.

use std::cmp::Ordering;
use std::fmt;

/// Bytes from here on are positions that are drawn on the board and decided by repetition.
pub(super) const BY_REPETITION: u8 = 128;
/// In format 2, the byte of a draw in which the mover could win by cornering the opponent.
pub(super) const HIDDEN_WIN: u8 = BY_REPETITION - 1;

/// For the side to move. Better values are greater: fast wins first, and fast losses last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    /// Won on the board, in so many plies.
    Win(u8),
    /// Drawn on the board, but after so many plies repetition bars the opponent from every move that saves them.
    RepetitionWin(u8),
    Draw,
    RepetitionLoss(u8),
    Loss(u8),
}

impl Value {
    /// Decodes a table's byte.
    pub(crate) fn from_byte(byte: u8) -> Self {
        match (byte.checked_sub(BY_REPETITION), byte % 2) {
            _ if byte == 0 || byte == HIDDEN_WIN => Value::Draw,
            (None, 1) => Value::Loss(byte / 2),
            (None, _) => Value::Win(byte / 2 - 1),
            (Some(plies), 0) => Value::RepetitionLoss(plies),
            (Some(plies), _) => Value::RepetitionWin(plies),
        }
    }

    #[cfg(feature = "tools")]
    pub(super) fn to_byte(self) -> u8 {
        match self {
            Value::Draw => 0,
            Value::Loss(plies) => 2 * plies + 1,
            Value::Win(plies) => 2 * plies + 2,
            // A loss takes an even number of plies, and a win an odd one.
            Value::RepetitionLoss(plies) | Value::RepetitionWin(plies) => BY_REPETITION + plies,
        }
    }

    /// The value with repetition left aside.
    pub(crate) fn on_the_board(self) -> Self {
        if matches!(self, Value::Win(_) | Value::Loss(_)) { self } else { Value::Draw }
    }

    pub(crate) fn is_by_repetition(self) -> bool {
        self != self.on_the_board()
    }

    /// How far off the result is, unless it is a draw.
    pub(crate) fn plies(self) -> Option<u8> {
        match self {
            Value::Win(plies) | Value::RepetitionWin(plies) | Value::RepetitionLoss(plies) | Value::Loss(plies) => {
                Some(plies)
            }
            Value::Draw => None,
        }
    }

    /// The value of the move that leads to a position with this one.
    pub(crate) fn backed_up(self) -> Self {
        match self {
            Value::Win(plies) => Value::Loss(plies.saturating_add(1)),
            Value::RepetitionWin(plies) => Value::RepetitionLoss(plies.saturating_add(1)),
            Value::Draw => Value::Draw,
            Value::RepetitionLoss(plies) => Value::RepetitionWin(plies.saturating_add(1)),
            Value::Loss(plies) => Value::Win(plies.saturating_add(1)),
        }
    }

    /// Positive for a win and negative for a loss; the nearer the end of the game, the further from 0.
    pub(crate) fn merit(self) -> i32 {
        match self {
            Value::Win(plies) => 1000 - i32::from(plies),
            Value::RepetitionWin(plies) => 500 - i32::from(plies),
            Value::Draw => 0,
            Value::RepetitionLoss(plies) => i32::from(plies) - 500,
            Value::Loss(plies) => i32::from(plies) - 1000,
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        self.merit().cmp(&other.merit())
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Win(plies) => write!(f, "win {plies}"),
            Value::RepetitionWin(_) => f.write_str("win by repetition"),
            Value::Draw => f.write_str("draw"),
            Value::RepetitionLoss(_) => f.write_str("loss by repetition"),
            Value::Loss(plies) => write!(f, "loss {plies}"),
        }
    }
}
