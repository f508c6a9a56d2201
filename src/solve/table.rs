//! A table file: a header block, then the layout's bytes in blocks, each with a checksum.
//!
//! A block is 1020 bytes and their CRC-32, which also covers the block's number and the table's name.
//! Every look-up checks its block, so damage can never pass as a value.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use memmap2::Mmap;

use super::layout::Layout;
use super::value::HIDDEN_WIN;
use super::{SIZES, Value};
use crate::game::two::{Position, USUAL_PIECES};
use crate::game::{Outcome, RuleSet, Rules};

/// The format that `solve` writes. Format 1 has the same layout, and only its values on the board are used.
pub(crate) const FORMAT: u32 = 2;
const MAGIC: &[u8] = b"tictac table\n";
const BLOCK: usize = 1024;
const PAYLOAD: usize = BLOCK - 4;
/// Asking for the file's length costs more than a look-up, so it is done about every ten microseconds.
const LOOK_UPS_A_CHECK: u32 = 32;

/// Why a file cannot be trusted.
pub(crate) type Damage = String;

/// What a table is of. Its text is in the header, and in every checksum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TableId {
    pub rule_set: RuleSet,
    pub size: u8,
}

impl TableId {
    /// What a table with this position would be of, if there can be one.
    pub(crate) fn of(rule_set: RuleSet, position: &Position) -> Option<Self> {
        let owned = |side: usize| position.pieces()[side].count() + u32::from(position.reserves()[side]);
        let is_usual = (0..2).all(|side| owned(side) == u32::from(USUAL_PIECES)) && SIZES.contains(&position.size());
        is_usual.then_some(Self { rule_set, size: position.size() })
    }

    fn name(self) -> String {
        format!("{} {1}x{1} 4+4\n", self.rule_set, self.size)
    }

    /// The name, and from format 2 on the rules that the table was solved under.
    fn description(self, format: u32) -> String {
        match self.rule_set.rules() {
            Rules::Two(rules) if format > 1 => format!("{}{}\n", self.name(), rules.signature()),
            _ => self.name(),
        }
    }

    fn seal(self, format: u32) -> Seal {
        Seal(crc32fast::hash(self.description(format).as_bytes()))
    }

    fn header(self, format: u32) -> Vec<u8> {
        [MAGIC, &format.to_le_bytes(), self.description(format).as_bytes()].concat()
    }

    pub(crate) fn write(self, values: &[u8], out: &mut dyn Write) -> io::Result<()> {
        let seal = self.seal(FORMAT);
        for (number, payload) in [&self.header(FORMAT)[..]].into_iter().chain(values.chunks(PAYLOAD)).enumerate() {
            out.write_all(&seal.block(number, payload))?;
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
        } else if file[..BLOCK] != self.seal(format).block(0, &self.header(format)) {
            Err("its header has been altered".into())
        } else {
            Ok(format)
        }
    }
}

#[derive(Clone, Copy)]
struct Seal(u32);

impl Seal {
    fn checksum(self, number: usize, block: &[u8]) -> [u8; 4] {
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

pub(crate) struct Table {
    file: File,
    map: Mmap,
    layout: Layout,
    seal: Seal,
    format: u32,
    look_ups: AtomicU32,
}

/// Reads without the map, which would keep the bytes in this process's memory, and fault if the file were cut.
fn read(mut file: &File, bytes: Range<usize>) -> Result<Vec<u8>, Damage> {
    let mut read = vec![0; bytes.len()];
    let done = file.seek(SeekFrom::Start(bytes.start as u64)).and_then(|_| file.read_exact(&mut read));
    done.map(|()| read).map_err(|error| format!("it cannot be read: {error}"))
}

fn length_of(file: &File) -> Result<usize, Damage> {
    file.metadata().map(|metadata| metadata.len() as usize).map_err(|error| format!("it cannot be read: {error}"))
}

impl Table {
    pub(crate) fn open(file: File, id: TableId) -> Result<Self, Damage> {
        let format = id.check_header(&read(&file, 0..length_of(&file)?.min(BLOCK))?)?;
        // SAFETY: a block is copied out and checked before it is believed, and `solve` replaces a file without
        // touching the old one. Reading past the end of a file that has been cut would fault, so its length is watched.
        let map = unsafe { Mmap::map(&file) }.map_err(|error| format!("it cannot be mapped: {error}"))?;
        let layout = Layout::new(id.size);
        let expected = BLOCK * (1 + layout.positions.div_ceil(PAYLOAD));
        if map.len() != expected {
            return Err(format!("it has {} bytes, and should have {expected}", map.len()));
        }
        Ok(Self { map, file, layout, seal: id.seal(format), format, look_ups: AtomicU32::new(0) })
    }

    pub(crate) fn knows_repetition(&self) -> bool {
        self.format > 1
    }

    pub(crate) fn blocks(&self) -> usize {
        self.map.len() / BLOCK
    }

    pub(crate) fn check(&self, blocks: Range<usize>) -> Result<(), Damage> {
        let bytes = read(&self.file, blocks.start * BLOCK..blocks.end * BLOCK)?;
        // Time has passed, so the next look-up must check the length.
        self.look_ups.store(0, Relaxed);
        blocks.zip(bytes.chunks_exact(BLOCK)).try_for_each(|(number, block)| self.seal.check(number, block))
    }

    /// The position must be of the table's id.
    pub(crate) fn value(&self, position: &Position) -> Result<Value, Damage> {
        if let Some(winner) = position.line_outcome().map(Outcome::winner) {
            return Ok(
                winner.map_or(Value::Draw, |side| if side == position.turn() { Value::Win(0) } else { Value::Loss(0) })
            );
        }
        let value = Value::from_byte(self.byte(position)?);
        Ok(if self.knows_repetition() { value } else { value.on_the_board() })
    }

    /// Whether the mover of a drawn position could win by a rarer use of repetition than its value allows for.
    pub(crate) fn hides_win(&self, position: &Position) -> Result<bool, Damage> {
        Ok(position.line_outcome().is_none() && self.byte(position)? == HIDDEN_WIN)
    }

    fn byte(&self, position: &Position) -> Result<u8, Damage> {
        let index = self.layout.index(position);
        let number = 1 + index / PAYLOAD;
        if self.look_ups.fetch_add(1, Relaxed).is_multiple_of(LOOK_UPS_A_CHECK)
            && length_of(&self.file)? < self.map.len()
        {
            return Err("it has been cut short".into());
        }
        let block: [u8; BLOCK] = self.map.as_chunks().0[number];
        self.seal.check(number, &block).map(|()| block[index % PAYLOAD])
    }
}
