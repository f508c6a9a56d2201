//! The mistakes that an engine's author could make, each of which the reference makes on request.

use std::sync::OnceLock;

/// The one that this process makes, if any.
pub static MADE: OnceLock<String> = OnceLock::new();

/// Each with a rule set that it spoils.
pub const MISTAKES: &[(&str, &str)] = &[
    ("both-lines-draw", "two-hard"),           // Both lines at once are a draw.
    ("both-lines-x-wins", "two-hard"),         // X's line is looked for first.
    ("both-lines-mover-wins", "two-berkeley"), // Both lines win, as in the other rule sets.
    ("line-anywhere", "two-hard"),             // A line outside the grid counts.
    ("one-diagonal", "two-hard"),              // One of the diagonals is forgotten.
    ("only-own-line", "two-hard"),             // Showing the opponent's line does not lose.
    ("suicide-barred", "two-hard"),            // Showing the opponent's line is illegal.
    ("opening-own-pieces", "two-hard"),        // The opening looks only at the mover's pieces.
    ("opening-anywhere", "two-medium"),        // In the opening a piece may be added anywhere.
    ("add-anywhere", "two-hard"),              // A piece may be added outside the grid.
    ("lift-anywhere", "two-hard"),             // A piece may be lifted outside the grid.
    ("drop-in-grid", "two-hard"),              // A piece must land in the grid.
    ("drop-anywhere", "two-strict"),           // A piece may land outside the grid.
    ("one-step", "two-hard"),                  // A piece moves one square.
    ("add-first", "two-hard"),                 // No piece moves while one is in reserve.
    ("endless-reserve", "two-hard"),           // The reserve never runs out.
    ("grid-diagonal", "two-hard"),             // The grid also moves diagonally.
    ("grid-straight", "two-berkeley"),         // The grid does not move diagonally.
    ("grid-stays", "two-easy"),                // The grid may be moved to where it is.
    ("grid-overhangs", "two-hard"),            // The grid may overhang the edge.
    ("no-move-draws", "two-hard"),             // A player with no move draws.
    ("limit-late", "two-hard"),                // The move limit comes a ply late.
    ("limit-beats-line", "two-hard"),          // A line on the last ply does not win.
    ("no-repetition", "two-hard"),             // Repetition bars nothing.
    ("berkeley-repetition", "two-berkeley"),   // Repetition bars moves here too.
    ("barred-after-two", "two-hard"),          // A move is barred after two times.
    ("barred-after-four", "two-hard"),         // A move is barred after four times.
    ("any-position", "two-hard"),              // A move counts in whatever position it was made.
    ("any-side", "two-hard"),                  // The side to move is no part of a position.
    ("any-grid", "two-hard"),                  // The grid is no part of a position.
    ("only-grid-repeats", "two-hard"),         // Only moves of the grid are barred.
    ("only-in-a-row", "two-hard"),             // Another move from the position resets the count.
    ("threat-forgotten", "two-hard"),          // A player under threat is barred too.
    ("threat-by-pieces", "two-hard"),          // A threat to win by moving the grid is overlooked.
    ("choice-forgotten", "two-hard"),          // A player with no real choice is barred too.
    ("choice-is-any-move", "two-hard"),        // A move that loses at once counts as a choice.
    ("any-terrain", "trek"),                   // A tile may lie next to any other.
    ("lake-no-match", "trek"),                 // A lake on the table matches nothing.
    ("lake-needs-lake", "trek"),               // A lake in hand must lie next to the other.
    ("enclosed-is-stuck", "trek"),             // A terrain with no free side leaves no move.
    ("corners-touch", "trek"),                 // A shared corner counts as next to.
    ("no-diagonals", "trek"),                  // A diagonal lights no fire.
    ("line-at-end", "trek"),                   // A tile in the middle of three lights no fire.
    ("same-terrain", "trek"),                  // A line must be of one terrain.
    ("fire-blocks", "trek"),                   // A tile with a fire counts in no later line.
    ("fire-counts", "trek-boxed"),             // A tile with a fire counts in later lines.
    ("seventh-fire", "trek"),                  // A seventh fire is lit.
    ("fire-stays", "trek-boxed"),              // No fire is ever moved.
    ("fire-may-stay", "trek-boxed"),           // Moving a fire is optional.
    ("four-neighbours", "trek"),               // A fire scores only the four squares at its edges.
    ("shared-square-once", "trek"),            // A square beside two fires scores once.
    ("tie-skips-fires", "trek"),               // The number of fires breaks no tie.
    ("last-mover-wins", "trek"),               // Whoever moved last wins a full tie.
    ("ends-at-six", "trek"),                   // The game ends when one side has lit six.
    ("race-goes-on", "trek-race"),             // The game goes on until all twelve are lit.
    ("twelve-goes-on", "trek"),                // The game goes on with all twelve lit.
    ("boxed-ends-at-twelve", "trek-boxed"),    // The game ends when all twelve are lit.
];

pub fn makes(mistake: &str) -> bool {
    MADE.get().is_some_and(|made| made == mistake)
}
