//! A table file: a header block, then the layout's bytes in blocks, each with a checksum.
//!
//! A block is 1020 bytes and their CRC-32, which also covers the block's number and the table's name.
//! Every look-up checks its block, so damage can never pass as a value.

use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;

use memmap2::{Mmap, MmapOptions};

use super::Value;
use super::layout::Layout;
use crate::game::two::Position;
use crate::game::{Outcome, RuleSet};

const FORMAT: u32 = 1;
const MAGIC: &[u8] = b"tictac table\n";
const BLOCK: usize = 1024;
const PAYLOAD: usize = BLOCK - 4;

/// Why a file cannot be trusted.
pub type Damage = String;

/// What a table is of. Its text is in the header, and in every checksum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Subject {
    pub rule_set: RuleSet,
    pub size: u8,
}

impl Subject {
    fn name(self) -> String {
        format!("{} {1}x{1} 4+4\n", self.rule_set, self.size)
    }

    fn seal(self) -> Seal {
        Seal(crc32fast::hash(self.name().as_bytes()))
    }

    fn header(self) -> Vec<u8> {
        [MAGIC, &FORMAT.to_le_bytes(), self.name().as_bytes()].concat()
    }

    pub fn write(self, values: &[u8], out: &mut dyn Write) -> io::Result<()> {
        let seal = self.seal();
        for (number, payload) in [&self.header()[..]].into_iter().chain(values.chunks(PAYLOAD)).enumerate() {
            out.write_all(&seal.block(number, payload))?;
        }
        Ok(())
    }

    pub fn check_header(self, file: &[u8]) -> Result<(), Damage> {
        let format =
            file.strip_prefix(MAGIC).and_then(|rest| rest.first_chunk()).map(|&bytes| u32::from_le_bytes(bytes));
        match format {
            _ if file.is_empty() => Err("it is empty".into()),
            None => Err("it is not a table".into()),
            Some(format) if format != FORMAT => {
                Err(format!("its format is version {format}, and this tictac reads version {FORMAT}"))
            }
            _ if file.len() < BLOCK => Err("it is cut short".into()),
            _ if !file.starts_with(&self.header()) => Err("it is the table of another game".into()),
            _ if file[..BLOCK] != self.seal().block(0, &self.header()) => Err("its header has been altered".into()),
            _ => Ok(()),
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

pub struct Table {
    file: File,
    map: Mmap,
    layout: Layout,
    seal: Seal,
}

fn map(file: &File, bytes: Range<usize>) -> Result<Mmap, Damage> {
    // SAFETY: what is read from the map is checked before it is believed, and `solve` replaces a file
    // without touching the old one. Cutting the file would fault, so `Tables` looks for that before each use.
    let map = unsafe { MmapOptions::new().offset(bytes.start as u64).len(bytes.len()).map(file) };
    map.map_err(|error| format!("it cannot be mapped: {error}"))
}

impl Table {
    pub fn open(file: File, subject: Subject) -> Result<Self, Damage> {
        let length = file.metadata().map_err(|error| error.to_string())?.len() as usize;
        subject.check_header(&map(&file, 0..length.min(BLOCK))?)?;
        let layout = Layout::new(subject.size);
        let expected = BLOCK * (1 + layout.positions.div_ceil(PAYLOAD));
        if length != expected {
            return Err(format!("it has {length} bytes, and should have {expected}"));
        }
        Ok(Self { map: map(&file, 0..length)?, file, layout, seal: subject.seal() })
    }

    pub fn blocks(&self) -> usize {
        self.map.len() / BLOCK
    }

    /// Checks some blocks through a map of their own, so that they do not stay in this process's memory.
    pub fn check(&self, blocks: Range<usize>) -> Result<(), Damage> {
        let bytes = map(&self.file, blocks.start * BLOCK..blocks.end * BLOCK)?;
        blocks.zip(bytes.chunks_exact(BLOCK)).try_for_each(|(number, block)| self.seal.check(number, block))
    }

    /// The position must be of the table's subject.
    pub fn value(&self, position: &Position) -> Result<Value, Damage> {
        if let Some(winner) = position.line_outcome().map(Outcome::winner) {
            return Ok(
                winner.map_or(Value::Draw, |side| if side == position.turn() { Value::Win(0) } else { Value::Loss(0) })
            );
        }
        let index = self.layout.index(position);
        let number = 1 + index / PAYLOAD;
        let block = &self.map[number * BLOCK..][..BLOCK];
        self.seal.check(number, block).map(|()| Value::from_byte(block[index % PAYLOAD]))
    }
}
