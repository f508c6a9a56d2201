/** The shapes of what the board keeps. */

/** A move in a game's tree, and the position after it. */
interface Step {
  parent: number;
  move: string;
  /**
   * In Trek, the draw that this move laid, and the one that is in hand after it, once that is known. The first is the
   * parent's `draw`, except in a variation that keeps what was played with a tile that has been corrected.
   */
  tile?: string;
  draw?: string;
  ending?: Ending;
  /** From PGN: marks such as `?!` and `$14`, the comments that open a variation, and those after the move. */
  marks?: string[];
  before?: string[];
  comments?: string[];
}

/** A game as it is stored in the browser, and saved as a file. */
interface GameRecord extends Setup {
  version: number;
  id: string;
  updated: number;
  names: Partial<Record<Side, string>>;
  /** PGN's tags, such as `Date` and `Event`. */
  tags?: Record<string, string>;
  /** A FEN that names no tile in hand. */
  start: string;
  /** The start, and then the moves in the order in which they were made. */
  steps: Step[];
  /** The last step of the game that was played, and the step that is shown. */
  end: number;
  at: number;
  players: Record<Side, Player>;
  paused: boolean;
  realBag: boolean;
  /** How many of Trek's first two tiles the engine chose. */
  dealtTiles: number;
  /** Whether it came from outside the page, and so is worth keeping even with no moves. */
  opened: boolean;
  /** Whether it has just come from outside, so that no engine moves until a person has. */
  isWaiting?: boolean;
  /** The moves before the tile at `at` was corrected, so that another correction can undo a wrong one. */
  uncorrected?: Pick<GameRecord, "steps" | "end" | "at">;
}

/** Unless the FEN is at fault, `stop` has the game so far, its number of plies, and the word that cannot follow. */
interface PositionFault {
  game: string;
  cause: string;
  stop: [string, number, string] | null;
}

interface EngineEvents {
  log(engine: import("./engine.js").Engine, line: string): void;
  failed(error: unknown): void;
}

/** `engine` is a name in the server's list, or null for a person. */
interface Player {
  engine: string | null;
  skill: number;
  /** What the person has typed. */
  name?: string;
}

/** What an `info` line says of a move. `chance` counts a draw as half a win. */
interface Value {
  move: string;
  rank: number;
  chance: number;
  mate: number | null;
  cp: number;
  proven: boolean;
  table: boolean;
  repetition: boolean;
}

/** What a review found of one ply. `chance` is X's before it. */
interface Finding {
  chance: number;
  /** Whether the move and the best one both have more than an estimate. */
  isExact: boolean;
  /** Whether one side can force a win before it. */
  isDecided?: boolean;
  mistake?: Mistake;
}

/** `cost` is what the move did, as in "loses at once". */
interface Mistake {
  played: Move;
  better: Move;
  cost: string;
  /** Whether `better` may lose too, beyond what the search saw. */
  isUnsure: boolean;
}

/** The games of a file, for a person to choose from. `omissions` says in sentences what is not among them. */
interface Offer {
  games: import("./exchange.js").Entry[];
  labels: string[];
  notes: string[];
  omissions: string[];
}

/** What was pasted, or read from a file. */
interface Input {
  text: string;
  /** The lines with a byte that could not be decoded, by their numbers from 1. */
  invalidLines: number[];
  /** Whether it is only the beginning of a file. */
  isCut: boolean;
}
