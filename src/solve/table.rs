//! A table file, `GAME-NxN.table`. It is made of blocks of 1020 bytes and their CRC-32 in little-endian order. A block is
//! checked when it is read, so damage can never pass as a value.
//!
//! Block 0 holds `tictac table\n`, the format's version as a 32-bit number, and a description: a line with the table's
//! name, such as `two-hard 5x5 4+4`, and a line with the rules that it was solved under. The initial value of each
//! block's CRC is the CRC of the description, XORed with the block's number.
//!
//! The other blocks hold a byte for each position, in the order of `layout.rs`. For the side to move, 0 is a draw, 2n+1
//! a loss on the board in n plies, and 2n+2 a win. 128+n is a result by repetition: after n plies only a grid move,
//! which will be barred, can save the loser. It is a loss if n is even.
//!
//! Format 2 counts most results of cornered players as draws, and marks some of those with the byte 127, which the
//! engine avoids. Format 1 has no line of rules, and every byte from 128 on is read as a draw.

use std::fs::File;
use std::ops::Range;
use std::sync::Mutex;
use std::{fmt, io};

use super::layout::Layout;
use super::value::HIDDEN_WIN;
use super::{SIZES, Value};
use crate::game::two::{Position, USUAL_PIECES};
use crate::game::{Outcome, RuleSet, Rules};
use crate::lock;

/// The format that `solve` writes. The earlier ones have the same layout.
pub(crate) const FORMAT: u32 = 3;
const MAGIC: &[u8] = b"tictac table\n";
const BLOCK: usize = 1024;
const CHECKSUM: usize = size_of::<u32>();
const PAYLOAD: usize = BLOCK - CHECKSUM;
/// The look-ups of one move lie close together, so keeping this many blocks saves most of the reads.
const CACHED_BLOCKS: usize = 2048;
/// How many blocks are checked between two looks at the clock. From the page cache, they take well under a millisecond.
const BLOCKS_AT_A_TIME: usize = 120;

/// Why a file cannot be trusted.
pub(crate) type Damage = String;

/// The rule set and board size of a table. Both are named in the header, and go into every checksum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TableId {
    pub rule_set: RuleSet,
    pub size: u8,
}

impl TableId {
    /// The table that would hold this position, or `None` if its size or its number of pieces has no table.
    pub(crate) fn of(rule_set: RuleSet, position: &Position) -> Option<Self> {
        let owned = |side: usize| position.pieces()[side].count() + u32::from(position.reserves()[side]);
        let is_usual = (0..2).all(|side| owned(side) == u32::from(USUAL_PIECES)) && SIZES.contains(&position.size());
        is_usual.then_some(Self { rule_set, size: position.size() })
    }

    pub(crate) fn file_name(self) -> String {
        format!("{}-{1}x{1}.table", self.rule_set, self.size)
    }

    pub(crate) fn solve_command(self) -> String {
        format!("tictac solve --game {} --size {}", self.rule_set, self.size)
    }

    fn name(self) -> String {
        format!("{self} 4+4\n")
    }

    /// The name, and from format 2 on the rules that the table was solved under.
    fn description(self, format: u32) -> String {
        match self.rule_set.rules() {
            Rules::Two(rules) if format > 1 => format!("{}{}\n", self.name(), rules.signature()),
            _ => self.name(),
        }
    }

    fn checksummer(self, format: u32) -> Checksummer {
        Checksummer(crc32fast::hash(self.description(format).as_bytes()))
    }

    fn header(self, format: u32) -> Vec<u8> {
        [MAGIC, &format.to_le_bytes(), self.description(format).as_bytes()].concat()
    }

    #[cfg(feature = "tools")]
    pub(crate) fn write(self, values: &[u8], out: &mut dyn io::Write) -> io::Result<()> {
        let checksummer = self.checksummer(FORMAT);
        out.write_all(&checksummer.block(0, &self.header(FORMAT)))?;
        for (index, payload) in values.chunks(PAYLOAD).enumerate() {
            out.write_all(&checksummer.block(1 + index, payload))?;
        }
        Ok(())
    }

    /// Returns the file's format.
    pub(crate) fn check_header(self, file: &[u8]) -> Result<u32, Damage> {
        let Some((&format, rest)) = file.strip_prefix(MAGIC).and_then(|rest| rest.split_first_chunk()) else {
            return Err(if file.is_empty() { "it is empty" } else { "it is not a table" }.into());
        };
        let format = u32::from_le_bytes(format);
        if !(1..=FORMAT).contains(&format) {
            Err(format!("its format is version {format}, and this tictac reads versions 1 to {FORMAT}"))
        } else if file.len() < BLOCK {
            Err("it is cut short".into())
        } else if !rest.starts_with(self.name().as_bytes()) {
            Err("it is the table of another game".into())
        } else if !rest.starts_with(self.description(format).as_bytes()) {
            Err("it was solved under other rules".into())
        } else if file[..BLOCK] != self.checksummer(format).block(0, &self.header(format)) {
            Err("its header has been altered".into())
        } else {
            Ok(format)
        }
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {1}x{1}", self.rule_set, self.size)
    }
}

/// The CRC-32 of a table's description, from which each block's checksum starts.
#[derive(Clone, Copy)]
struct Checksummer(u32);

impl Checksummer {
    fn checksum(self, number: usize, block: &[u8]) -> [u8; CHECKSUM] {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0 ^ number as u32);
        hasher.update(&block[..PAYLOAD]);
        hasher.finalize().to_le_bytes()
    }

    fn block(self, number: usize, payload: &[u8]) -> [u8; BLOCK] {
        let mut block = [0; BLOCK];
        block[..payload.len()].copy_from_slice(payload);
        let checksum = self.checksum(number, &block);
        block[PAYLOAD..].copy_from_slice(&checksum);
        block
    }

    fn check(self, number: usize, block: &[u8]) -> Result<(), Damage> {
        if self.checksum(number, block) == block[PAYLOAD..] {
            Ok(())
        } else {
            Err(format!("its block {number} has been altered"))
        }
    }
}

/// A block that has passed its check, and its number.
type CheckedBlock = (usize, [u8; BLOCK]);

pub(crate) struct Table {
    file: File,
    layout: Layout,
    checksummer: Checksummer,
    format: u32,
    /// Whether solving again would add nothing.
    pub is_complete: bool,
    checked_blocks: usize,
    /// Block `n` is kept at `n % CACHED_BLOCKS`, until another block needs that place.
    cache: Mutex<Vec<Option<Box<CheckedBlock>>>>,
}

#[cfg(unix)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

/// This moves the file's cursor, which is safe because only one thread uses a table at a time.
#[cfg(not(unix))]
fn read_exact_at(mut file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    io::Read::read_exact(&mut file, buffer)
}

fn unreadable(error: io::Error) -> Damage {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "it has been cut short".into(),
        _ => format!("it cannot be read: {error}"),
    }
}

/// Fills `buffer` from the start of a block. The file is read and not mapped, because touching the map of a file
/// that has been cut short would end the process.
fn read(file: &File, first_block: usize, buffer: &mut [u8]) -> Result<(), Damage> {
    read_exact_at(file, buffer, (first_block * BLOCK) as u64).map_err(unreadable)
}

fn blocks(layout: &Layout) -> usize {
    1 + layout.positions.div_ceil(PAYLOAD)
}

impl Table {
    pub(crate) fn open(file: File, id: TableId) -> Result<Self, Damage> {
        let length = file.metadata().map_err(unreadable)?.len();
        let mut header = vec![0; length.min(BLOCK as u64) as usize];
        read(&file, 0, &mut header)?;
        let format = id.check_header(&header)?;
        let layout = Layout::new(id.size);
        let expected = (blocks(&layout) * BLOCK) as u64;
        if length != expected {
            return Err(format!("it has {length} bytes, and should have {expected}"));
        }
        let cache = Mutex::new(vec![None; CACHED_BLOCKS]);
        let is_complete =
            format == FORMAT || matches!(id.rule_set.rules(), Rules::Two(rules) if !rules.bars_repetition);
        Ok(Self { file, layout, checksummer: id.checksummer(format), format, is_complete, checked_blocks: 0, cache })
    }

    /// Checks the blocks that no earlier call has checked, for as long as `has_time` holds.
    pub(super) fn check_while(&mut self, has_time: impl Fn() -> bool) -> Result<(), Damage> {
        while self.checked_blocks < blocks(&self.layout) && has_time() {
            let end = blocks(&self.layout).min(self.checked_blocks + BLOCKS_AT_A_TIME);
            self.check(self.checked_blocks..end)?;
            self.checked_blocks = end;
        }
        Ok(())
    }

    fn check(&self, blocks: Range<usize>) -> Result<(), Damage> {
        let mut bytes = vec![0; blocks.len() * BLOCK];
        read(&self.file, blocks.start, &mut bytes)?;
        blocks.zip(bytes.chunks_exact(BLOCK)).try_for_each(|(number, block)| self.checksummer.check(number, block))
    }

    /// The position must be one of the table's.
    pub(crate) fn value(&self, position: &Position) -> Result<Value, Damage> {
        if let Some(winner) = position.line_outcome().map(Outcome::winner) {
            return Ok(
                winner.map_or(Value::Draw, |side| if side == position.turn() { Value::Win(0) } else { Value::Loss(0) })
            );
        }
        let value = Value::from_byte(self.byte(position)?);
        Ok(if self.format > 1 { value } else { value.on_the_board() })
    }

    /// Whether a table of format 2 has marked a draw in which the mover could win.
    pub(crate) fn hides_win(&self, position: &Position) -> Result<bool, Damage> {
        Ok(position.line_outcome().is_none() && self.byte(position)? == HIDDEN_WIN)
    }

    fn byte(&self, position: &Position) -> Result<u8, Damage> {
        let index = self.layout.index(position);
        let number = 1 + index / PAYLOAD;
        let mut cache = lock(&self.cache);
        let (_, block) = match &mut cache[number % CACHED_BLOCKS] {
            Some(cached) if cached.0 == number => &**cached,
            place => {
                let mut block = [0; BLOCK];
                read(&self.file, number, &mut block)?;
                self.checksummer.check(number, &block)?;
                &**place.insert(Box::new((number, block)))
            }
        };
        Ok(block[index % PAYLOAD])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Setup};

    #[test]
    fn a_file_that_changes_while_it_is_open_gives_the_right_value_or_an_error() {
        let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/tables-v3/two-hard-4x4.table");
        let (sound, copy) = (std::fs::read(sample).unwrap(), tempfile::NamedTempFile::new().unwrap());
        let id = TableId { rule_set: "two-hard".parse().unwrap(), size: 4 };
        let game = Game::from_fen(Setup::new(id.rule_set), "4/4/4/4 b2 x 4 4").unwrap();
        let position = game.two().unwrap();
        for (damaged, cause) in [(vec![], "cut short"), (vec![1; sound.len()], "altered")] {
            std::fs::write(&copy, &sound).unwrap();
            let [used, unused] = [(); 2].map(|()| Table::open(copy.reopen().unwrap(), id).unwrap());
            let value = used.byte(position).unwrap();
            std::fs::write(&copy, damaged).unwrap();
            assert_eq!(used.byte(position), Ok(value));
            assert!(unused.byte(position).unwrap_err().contains(cause));
            assert!(used.check(1..2).unwrap_err().contains(cause));
        }
    }
}
