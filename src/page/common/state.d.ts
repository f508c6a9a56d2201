/** The answer to `query state`. protocol.md describes each key. */

export type Side = "x" | "o";
export type Result = "p1win" | "p2win" | "draw" | "none";

export interface Place {
  square: string;
  x: number;
  y: number;
}
export interface Move {
  move: string;
  type: string;
  from: string | null;
  to: string;
  result?: Result;
  fire?: boolean;
  score?: Record<Side, number>;
}
export interface Ply {
  move: string;
  draw: string | null;
}

interface CommonState {
  game: string;
  fen: string;
  turn: Side;
  result: Result;
  reason: string | null;
  verdict: string | null;
  moves: Move[];
  last: Move | null;
  start: string;
  played: Ply[];
  rules: string[];
}

export interface TwoState extends CommonState {
  kind: "two";
  size: number;
  cells: (Place & { piece: Side | null; in_grid: boolean })[];
  grid: Place;
  reserves: Record<Side, number>;
  line: string[] | null;
  lines: { side: Side; squares: string[] }[];
  barred: string[];
  barred_moves?: Move[];
  ply: number;
  move_limit: number;
  starts: (Place & { fen: string })[];
}

export interface TrekState extends CommonState {
  kind: "trek";
  cells: (Place & { side: Side; terrain: string; fire: boolean; worth: number | null })[];
  open: Place[];
  hand: string | null;
  bag: Record<string, number>;
  draws: { terrain: string; draw: string }[];
  score: Record<Side, number>;
  fires_left: Record<Side, number>;
  starts: { terrains: string[]; fen: string }[];
}

export type State = TwoState | TrekState;

/** A game of a PGN file. In Trek, `moves` has the draws too. */
export interface PgnGame {
  game: string;
  fen: string;
  moves: string[];
  move_limit?: number | null;
  x?: string;
  o?: string;
  result?: Result;
  /** Why it ended, as in `resign`, if the moves do not show that. */
  reason?: string;
  /** Whether Trek's tiles are drawn from a real bag. */
  real_bag?: boolean;
  /** The names and values of the other tags, such as `Event`. */
  tags?: [string, string][];
  /** The start, and then each move of the main line and of its variations. `moves` says which is the main line. */
  steps?: PgnStep[];
}

export interface PgnStep {
  /** The place of the step before it, or -1 for the start. */
  parent: number;
  move: string;
  /** In Trek, the draw that the move laid, and the one that followed it. */
  tile?: string | null;
  draw?: string | null;
  /** Such as `?!` and `$14`. */
  marks?: string[];
  /** The comments that open a variation, and those after the move. */
  before?: string[];
  comments?: string[];
}

export interface PgnContents {
  /** `id` is a game's place in the file, from 1. `seed` is the one in its FEN. `verdict` words a result that the moves do not show. */
  games: (Required<PgnGame> & { id: number; seed: string | null; verdict: string | null })[];
  /** One for each game that cannot be read, with its line. */
  errors: string[];
  /** Whether a game is among the errors because neither it nor the caller named a rule set. */
  lacks_rule_set: boolean;
  /** Only the first 5000 games are read. */
  has_more: boolean;
}
