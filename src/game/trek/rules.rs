//! The points on which the rule sets of Trek differ.

pub(crate) const TILES: usize = 26;
/// The fires that each side has.
pub(crate) const FIRES: usize = 6;

/// What ends the game before the last tile does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    AllFires,
    FirstToSix,
    LastTile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    pub ending: Ending,
    /// A tile with a fire does not count in later lines.
    pub fires_block: bool,
    /// With all six fires out, a line moves one.
    pub fires_move: bool,
}

impl Rules {
    pub(crate) fn summary(self) -> Vec<String> {
        let mut sentences = vec![
            "Lay your tile next to the same terrain or a lake. If you cannot, or it is a lake, lay it next to any tile.",
            "If it makes three of yours in a row, diagonals too, one of your six fires goes on it.",
        ];
        sentences.extend(self.fires_block.then_some("A tile with a fire does not count in later lines."));
        sentences.extend(self.fires_move.then_some("With all six fires out, a new line moves one of them."));
        sentences.push(match self.ending {
            Ending::AllFires => "The game ends when all twelve fires are lit, or the last tile is laid.",
            Ending::FirstToSix => "The game ends when either side has lit six fires, or the last tile is laid.",
            Ending::LastTile => "The game ends when the last tile is laid.",
        });
        sentences.push(
            "Each fire scores the empty squares around it. More points win, then more fires; else the last to move loses.",
        );
        sentences.into_iter().map(str::to_owned).collect()
    }
}
