/** What index.rs and batch.rs write. */

interface RunIndex {
  game: string;
  kind: "two" | "trek";
  engines: string[];
  walkovers: number;
  warnings: string[];
  /** As HTML. */
  tables: string;
  games: GameRow[];
}

interface GameRow {
  id: number;
  x: string;
  o: string;
  result: "p1win" | "p2win" | "draw";
  reason: string;
  plies: number;
  forfeit: boolean;
  file: string;
}

type EngineScore = { cp: number } | { mate: number };

interface StoredGame {
  id: number;
  fen: string;
  limit: number;
  verdict: string;
  forfeit: string | null;
  start: number[];
  plies: [words: string, changes: number[], score: EngineScore | null, depth: number | null, ms: number | null][];
}

interface ReplayedPly {
  ply: number;
  /** As in the list of moves. */
  index: number;
  terrain?: string;
  side: Side;
  words: string;
  score: EngineScore | null;
  depth: number | null;
  ms: number | null;
}

/** Each fact is a part of a state. */
interface GameBatch {
  facts: Record<string, unknown>[];
  games: StoredGame[];
}

/** Where the reader is: the search, the list's filters and page, and the game that is open. */
type ReadersPlace = Partial<
  Record<"find" | "player" | "opponent" | "result" | "page" | "game" | "ply", string | number>
>;

/** How far the page and each of its tables are scrolled. */
type Scrolls = ScrollToOptions[];
