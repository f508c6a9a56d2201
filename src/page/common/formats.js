// Games as text: what is copied, and what can be pasted, opened as a file, or given in a link.

export const SCORES = { p1win: "1–0", p2win: "0–1", draw: "½–½", none: "unfinished" };

const QUOTED_CHARACTERS = 40;
/** What a link calls a seat without an engine. */
const PERSON = "person";
const USUAL_SKILL = 10;
/** A semicolon, or a comma that is not part of a Trek square such as 0,-1. */
const BETWEEN_MOVES = /;|,(?!-?\d)/g;

/**
 * A game to open; with no `rules`, each rule set is tried.
 * @typedef {object} Source
 * @property {string} [rules]
 * @property {string} [seed]
 * @property {string} [limit]
 * @property {Setup["names"]} [names]
 * @property {string} position
 * @property {number} [ply]
 * @property {boolean} [realBag]
 * @property {string} [variation] the position shown, if it is not of the main line
 * @property {Record<Side, { engine: string | null, skill: number }>} [players]
 * @property {string} [result] as in a run's games, with its `reason`
 * @property {string} [reason]
 * @property {boolean} [isOfToday] whether it gets today's date, as moves that a person has written down do
 */

/** @param {string} text */
export const quote = (text) => `“${text.slice(0, QUOTED_CHARACTERS)}${text.length > QUOTED_CHARACTERS ? "…" : ""}”`;

/** @param {string} text */
export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/**
 * The commands that set a position up on any engine. What only the page knows goes before them, in comments.
 * @param {Shared} shared
 */
export function commandsOf({ rules, moveLimit, names = {}, position, realBag, result, reason }) {
  const comments = [
    realBag && "real bag",
    names.x && `X: ${names.x}`,
    names.o && `O: ${names.o}`,
    result && `result ${result} ${reason}`,
  ];
  return [
    ...comments.flatMap((comment) => (comment ? `# ${comment}`.replace(/\s+/g, " ").trim() : [])),
    `setoption name Game value ${rules}`,
    ...(moveLimit === null ? [] : [`setoption name MoveLimit value ${moveLimit}`]),
    `position ${position}`,
  ].join("\n");
}

/**
 * The fragment of an address that opens a game.
 * @param {Shared} shared @param {number} ply @param {Pick<Source, "variation" | "players">} view
 */
export function fragmentOf({ rules, moveLimit, names, position, realBag, result, reason }, ply, view = {}) {
  const seats = Object.entries(view.players ?? {}).map(([side, { engine, skill }]) => ({
    [`${side}player`]: engine ?? PERSON,
    [`${side}skill`]: engine && skill,
  }));
  const game = { game: rules, position, ply, limit: moveLimit, ...names, bag: realBag ? "real" : "", result, reason };
  const fields = Object.assign(game, { variation: view.variation }, ...seats);
  const given = Object.entries(fields).map(([key, value]) => [key, String(value ?? "")]);
  return `#${new URLSearchParams(given.filter(([, value]) => value))}`;
}

/** The game in an address's fragment, if it has one. @param {string} fragment @returns {Source | null} */
export function parseFragment(fragment) {
  const values = new URLSearchParams(fragment.replace(/^#/, ""));
  if (!values.has("game") && !values.has("position")) return null;
  const names = Object.fromEntries([...values].filter(([key]) => key === "x" || key === "o"));
  const ply = /^\d+$/.test(values.get("ply") ?? "") ? Number(values.get("ply")) : undefined;
  const seat = (/** @type {Side} */ side) => {
    const [player, skill] = [values.get(`${side}player`) || PERSON, values.get(`${side}skill`) ?? ""];
    return {
      engine: player === PERSON ? null : player,
      skill: /^(1?\d|20)$/.test(skill) ? Number(skill) : USUAL_SKILL,
    };
  };
  return {
    variation: values.get("variation") ?? undefined,
    players: values.has("xplayer") || values.has("oplayer") ? { x: seat("x"), o: seat("o") } : undefined,
    rules: values.get("game") || undefined,
    limit: values.get("limit") ?? undefined,
    names,
    position: values.get("position")?.trim().replace(/\s+/g, " ") ?? "startpos",
    ply,
    realBag: values.get("bag") === "real",
    result: values.get("result") ?? undefined,
    reason: values.get("reason")?.slice(0, QUOTED_CHARACTERS),
  };
}

/** Whether nothing is read from a line. A link's fragment is read, and so are a name and a result. @param {string} line */
export const isComment = (line) => /^[ \t]*#(?! [XO]: | result |\w+=)/i.test(line);

/** A FEN, a list of moves, what follows `position`, or whole commands. @param {string} text @returns {Source} */
export function parseCommands(text) {
  const option = (/** @type {string} */ name) =>
    new RegExp(`^[^#\\n]*name\\s+${name}\\s+value\\s+(\\S+)`, "im").exec(text)?.[1];
  const words = text
    .replace(/^[ \t]*(setoption|#).*/gim, "")
    .trim()
    .replace(/\s+/g, " ")
    .replace(/^(position|response|fen:) /i, "");
  const [, result, reason] = /^[ \t]*# result (\S+) *(.*)/im.exec(text) ?? [];
  const named = [...text.matchAll(/^[ \t]*# ([XO]): (.*\S)/gm)].map(([, side, name]) => [side.toLowerCase(), name]);
  const extras = {
    names: Object.fromEntries(named),
    realBag: /^[ \t]*# real bag/im.test(text) || undefined,
    result,
    reason: reason?.trim(),
  };
  const seed = option("Seed")?.replace(/^random$/i, "") || undefined;
  const setup = { rules: option("Game"), limit: option("MoveLimit"), seed, ...extras };
  if (/^(fen|startpos)\b/i.test(words)) return { ...setup, position: words };
  // Only a FEN has these within its first word.
  if (/^\w+[/@]/.test(words)) return { ...setup, position: `fen ${words}` };
  const moves = words
    .replace(BETWEEN_MOVES, " ")
    .replace(/(^| )(\d+\.|moves\b)/gi, " ")
    .trim();
  if (/^(@?[a-h]\d|-?\d+,-?\d)/i.test(moves)) return { ...setup, position: `startpos moves ${moves}` };
  throw new Error(
    `${quote(words || text)} is not a position or a game. Use what Copy position or Copy game gives, or a list of moves.`,
  );
}
