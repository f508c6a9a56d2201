//! The exact value of a position.

use std::fmt;

/// For the side to move, with the plies to the end under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Win(u8),
    Draw,
    Loss(u8),
}

impl Value {
    /// As a table stores it.
    pub fn to_byte(self) -> u8 {
        match self {
            Value::Draw => 0,
            Value::Loss(plies) => 2 * plies + 1,
            Value::Win(plies) => 2 * plies + 2,
        }
    }

    pub fn from_byte(byte: u8) -> Self {
        match byte {
            0 => Value::Draw,
            _ if byte % 2 == 1 => Value::Loss(byte / 2),
            _ => Value::Win(byte / 2 - 1),
        }
    }

    /// The value of the move that leads to a position with this one.
    pub fn backed_up(self) -> Self {
        match self {
            Value::Win(plies) => Value::Loss(plies + 1),
            Value::Draw => Value::Draw,
            Value::Loss(plies) => Value::Win(plies + 1),
        }
    }

    /// Larger is better: fast wins first, and fast losses last.
    pub fn merit(self) -> i32 {
        match self {
            Value::Win(plies) => 1000 - i32::from(plies),
            Value::Draw => 0,
            Value::Loss(plies) => i32::from(plies) - 1000,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Win(plies) => write!(f, "win {plies}"),
            Value::Draw => f.write_str("draw"),
            Value::Loss(plies) => write!(f, "loss {plies}"),
        }
    }
}
