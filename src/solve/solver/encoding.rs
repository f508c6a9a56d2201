//! Writes what `table.rs` and `value.rs` read.

use std::io::{self, Write};

use crate::solve::Value;
use crate::solve::table::{FORMAT, PAYLOAD, TableId};
use crate::solve::value::BY_REPETITION;

/// The longest result by repetition that a byte holds.
pub(super) const LONGEST_BY_REPETITION: u8 = u8::MAX - BY_REPETITION;

impl Value {
    pub(super) fn to_byte(self) -> u8 {
        match self {
            Value::Draw => 0,
            Value::Loss(plies) => 2 * plies + 1,
            Value::Win(plies) => 2 * plies + 2,
            // A loss takes an even number of plies, and a win an odd one.
            Value::RepetitionLoss(plies) | Value::RepetitionWin(plies) => BY_REPETITION + plies,
        }
    }
}

impl TableId {
    pub(crate) fn write(self, values: &[u8], out: &mut dyn Write) -> io::Result<()> {
        let checksummer = self.checksummer(FORMAT);
        for (number, payload) in [&self.header(FORMAT)[..]].into_iter().chain(values.chunks(PAYLOAD)).enumerate() {
            out.write_all(&checksummer.block(number, payload))?;
        }
        Ok(())
    }
}
