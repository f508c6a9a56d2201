//! The points on which the rule sets of Tic Tac Two differ.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Zone {
    Grid,
    Board,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GridStep {
    Straight,
    Adjacent,
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    pub add: Zone,
    pub lift: Zone,
    pub drop: Zone,
    pub grid_step: GridStep,
    pub both_lines_draw: bool,
    pub bars_repetition: bool,
}

impl Zone {
    fn in_words(self) -> &'static str {
        match self {
            Zone::Grid => "inside the grid",
            Zone::Board => "anywhere",
        }
    }
}

impl GridStep {
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            GridStep::Straight => "one step, not diagonally",
            GridStep::Adjacent => "one step, diagonals too",
            GridStep::Anywhere => "anywhere on the board",
        }
    }
}

impl Rules {
    /// All that a solved table depends on, as a table's header records it. Changing this text outdates every table.
    pub(crate) fn signature(self) -> String {
        let [add, lift, drop] = [self.add, self.lift, self.drop].map(|zone| match zone {
            Zone::Grid => "grid",
            Zone::Board => "board",
        });
        let step = match self.grid_step {
            GridStep::Straight => "straight",
            GridStep::Adjacent => "adjacent",
            GridStep::Anywhere => "anywhere",
        };
        let both_lines = if self.both_lines_draw { "draw" } else { "mover-wins" };
        let repetition = if self.bars_repetition { "3-unless-threatened-or-forced" } else { "free" };
        format!("add={add} lift={lift} drop={drop} grid={step} both-lines={both_lines} repetition={repetition}")
    }

    /// What a turn may be.
    pub(crate) fn turn_in_words(self, is_opening: bool) -> String {
        if is_opening {
            return "Until both sides have two pieces down, you can only add a piece inside the grid.".into();
        }
        let [add, lift, drop] = [self.add, self.lift, self.drop].map(Zone::in_words);
        let step = self.grid_step.in_words();
        format!("Then add a piece {add}, move a piece from {lift} to an empty square {drop}, or move the grid {step}.")
    }

    pub(crate) fn summary(self) -> Vec<String> {
        let both_lines = if self.both_lines_draw { "it is a draw" } else { "whoever moved it wins" };
        let mut sentences = vec![
            "Three of your pieces in a line inside the grid win.".to_owned(),
            self.turn_in_words(true),
            self.turn_in_words(false),
            "If you move the grid so that it shows only your opponent's line, you lose.".to_owned(),
            format!("If the grid shows a line for both, {both_lines}. With no move, you lose."),
        ];
        if self.bars_repetition {
            sentences.push(
                "A move made three times from one position is barred, unless you are under threat or have no real choice."
                    .into(),
            );
        }
        sentences
    }
}
