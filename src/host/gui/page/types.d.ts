/** The shapes of what the page keeps. */

type Side = import("./state.js").Side;
type Place = import("./state.js").Place;
type Move = import("./state.js").Move;
type Ply = import("./state.js").Ply;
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

/** A move in a game's tree, and the position after it. */
interface Step {
  parent: number;
  move: string;
  /** In Trek, the draw that this move laid, and the one that is in hand after it. */
  tile: string | null;
  draw: string | null;
  /** Whether the players named `draw`, rather than the engine dealing it. */
  entered: boolean;
  undone: boolean;
}

/** A game as it is stored in the browser, and saved as a file. */
interface GameRecord extends Setup {
  version: number;
  id: string;
  updated: number;
  names: Partial<Record<Side, string>>;
  start: string;
  /** The start, and then the moves in the order in which they were made. */
  steps: Step[];
  /** The step that is shown. */
  at: number;
  players: Record<Side, Player>;
  paused: boolean;
  realBag: boolean;
  /** Whether it came from outside the page, and so is worth keeping even with no moves. */
  opened: boolean;
  verdict: string | null;
}

interface EngineEvents {
  log(engine: { index: number; role: string }, line: string): void;
  failed(error: unknown): void;
}

/** `engine` is a place in the server's list, or null for a person. */
interface Player {
  engine: number | null;
  skill: number;
}

/** What an `info` line says of a move. `chance` counts a draw as half a win. */
interface Value {
  move: string;
  rank: number;
  chance: number;
  mate: number | null;
  cp: number;
  proven: boolean;
  repetition: boolean;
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

/**
 * What a review found of one ply: X's chance before it, and if it was a mistake, the better move and maybe what it
 * cost.
 */
interface Finding {
  chance: number;
  better: string | null;
  cost: string;
}

/** The review of a line, whose steps are listed from the start. */
interface Review {
  record: GameRecord;
  line: number[];
  result: string;
  xBegins: boolean;
  findings: Finding[];
}

/** The games of a file, for a person to choose from. `omissions` says in sentences what is not among them. */
interface Offer {
  entries: { name: string; label: string; source: import("./formats.js").Source }[];
  note: string;
  omissions: string[];
}
