/** The shapes that the board and the viewer both use. */

type Side = import("./state.js").Side;
type Place = import("./state.js").Place;
type Move = import("./state.js").Move;
type TwoState = import("./state.js").TwoState;
type TrekState = import("./state.js").TrekState;
type State = import("./state.js").State;

/** What a game is played under, and the players' names if it came with any. */
interface Setup {
  rules: string;
  seed: string;
  moveLimit: number | null;
  names?: Partial<Record<Side, string>>;
}

/** How a line ended. It has a `reason` only if the moves do not show it, as after a resignation. */
interface Ending {
  result: import("./state.js").Result;
  verdict: string;
  reason?: string;
}

/** A game as Copy, a link and PGN carry it. Its `result` counts only if the moves do not end it. */
interface Shared extends Omit<Setup, "seed"> {
  position: string;
  realBag: boolean;
  result?: Ending["result"];
  reason?: string;
}

/** One square as the board draws it. */
interface Cell extends Place {
  label: string;
  classes: string[];
  content: Node[];
}

/** A game as the board draws it: the squares in view, and the frame if there is one. */
interface Scene {
  left: number;
  bottom: number;
  span: number;
  cells: Cell[];
  frame: Place | null;
}

/** A move's value as the board writes it. Where moves share a square, the lowest `rank` is shown. */
interface Badge {
  rank: number;
  text: string;
  spoken: string;
  tone: string;
}

/** What the board shows beside the position: whether moves are offered, their values, and a move to try. */
interface BoardMarks {
  active?: boolean;
  values?: Map<string, Badge>;
  hint?: string | null;
}

/** `refuse` gets the clicks that made no legal move, and `changed` is called when the selection changes. */
interface BoardEvents {
  play(move: string): void;
  refuse(clicks: string[]): void;
  changed(): void;
}
