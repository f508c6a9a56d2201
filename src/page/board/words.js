// What the page says to a player: whose turn it is, what to do next, and why a click made no move.

import { FRAME } from "../common/board.js";
import { repetitionText } from "./analysis.js";
import { kindOf } from "./game.js";
import { awaitedTile } from "./real-bag.js";
import { whoMoves } from "./turns.js";

export const TITLES = { two: "Tic Tac Two", trek: "Tic Tac Trek" };

/** @type {Record<string, string>} */
const RULE_SETS = { trek: "Standard rules", "trek-race": "Race to six fires", "trek-boxed": "Boxed edition" };
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** Within its game: `two-hard` is "Hard rules". @param {string} rules */
export const ruleSetInWords = (rules) =>
  RULE_SETS[rules] ?? `${rules.replace(/^\w+-(.)/, (_, initial) => initial.toUpperCase())} rules`;

/** @param {string} rules */
export const gameInWords = (rules) => `${TITLES[kindOf(rules)]}, ${ruleSetInWords(rules)}`;

/** The day that a game was played, or else last changed. PGN may know only a part of a date. @param {GameRecord} record */
export function dayOf({ tags, updated }) {
  if (!tags?.Date) return DAY.format(updated);
  const day = /^\d{4}\.\d\d\.\d\d$/.test(tags.Date) && Date.parse(`${tags.Date.replaceAll(".", "-")}T12:00`);
  return day ? DAY.format(day) : tags.Date.replaceAll(".??", "");
}

export const LEGENDS = {
  two: "W3 wins in 3 moves, and L2 loses in 2. W rep and L rep win and lose by repetition. = is a draw, and = tab is a table's draw, which repetition may still decide. Other numbers are estimates.",
  trek: "Each move's chance to win.",
};

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** A move without its notation. @param {Move} move */
export function inWords({ type, from, to }) {
  if (type === "grid") return `moving the grid to ${to}`;
  if (type === "piece") return `moving the piece on ${from} to ${to}`;
  return from ? `${to}, with the fire from ${from}` : to;
}

/** @param {Mistake} mistake */
export const faultOf = ({ played, cost }) => `${inWords(played)} ${cost}.`;

/** @param {State} state @param {string | null} selected */
function promptOf(state, selected) {
  if (state.kind === "trek")
    return selected ? "Choose the fire to move there." : `Lay the ${state.hand} on a marked square.`;
  if (selected) return selected === FRAME ? "Choose where the grid's centre goes." : "Choose where it goes.";
  const ways = Object.entries({
    add: "add a piece on a dot",
    piece: "move one of yours",
    grid: "move the grid by its handle",
  }).flatMap(([type, words]) => (state.moves.some((move) => move.type === type) ? words : []));
  return `You can ${new Intl.ListFormat("en", { type: "disjunction" }).format(ways)}.`;
}

/**
 * The status line: a headline, and then every note that holds.
 * @param {import("./session.js").Session} session
 * @param {State} state
 * @param {string | null} selected
 * @param {import("./analysis.js").Analyst} analyst
 */
export function statusOf(session, state, selected, analyst) {
  const [{ game }, mover, drawer] = [session, whoMoves(session), awaitedTile(session)];
  const engineMoves = mover === "engine";
  const [side, { paused, at, end }] = [state.turn.toUpperCase(), game.record];
  const place = game.isInVariation ? ["This is a variation."] : [];
  const verdict = game.step.ending?.verdict;
  if (verdict) return [`${verdict}.`, ...(at === end || place.length ? place : ["The main line goes on from here."])];
  if (drawer && game.lackingFirstTiles)
    return [
      `Which tile did ${drawer.toUpperCase()} draw to begin with?`,
      "Each player's first tile starts on the table.",
    ];
  if (drawer) return [`Which tile did ${side} draw?`, ...place];
  const [hinted, outlook] = [state.moves.find(({ move }) => move === analyst.hint), repetitionText(analyst.hintValue)];
  const mistake = !hinted && analyst.mistakeAt(game);
  const isEarlier = !game.isInVariation && at !== end && !engineMoves && !mistake;
  const barred = state.kind === "two" ? (state.barred_moves ?? []) : [];
  const notes = [
    isEarlier && "This is an earlier position; another move starts a variation.",
    mistake && `In the game, ${faultOf(mistake)} Try ${inWords(mistake.better)}.`,
    hinted && `Try ${inWords(hinted)}.${outlook && ` With best play, ${side} ${outlook}.`}`,
    barred.length > 0 && `Repetition bars ${barred.map(inWords).join(" and ")}: it has been played here too often.`,
    mover === "another tab" && "The engine is playing in another tab.",
    paused && mover === "idle engine" && game.isLive && "The engines are paused.",
  ].filter(Boolean);
  const prompt = selected || (mover === "person" && !notes.length) ? [promptOf(state, selected)] : [];
  if (state.kind === "trek" && game.record.realBag)
    notes.push("To correct a tile, press the right one; step back first if it has been laid.");
  return [engineMoves ? `${side} is thinking…` : `${side} to move.`, ...place, ...prompt, ...notes].map(String);
}

/** The move that some clicks were most likely meant to make. @param {State} state @param {string[]} clicks */
function attemptOf(state, [first, second]) {
  if (state.kind === "trek") return second ? `${first}:${second}` : first;
  if (second) return first === FRAME ? `@${second}` : first + second;
  const { grid, starts, cells, turn } = state;
  if (first === FRAME)
    return `@${(starts.find(({ x, y }) => Math.hypot(x - grid.x, y - grid.y) === 1) ?? grid).square}`;
  const isOwn = cells.some(({ square, piece }) => square === first && piece === turn);
  return first + (isOwn ? (cells.find(({ piece, in_grid }) => !piece && in_grid)?.square ?? "") : "");
}

/**
 * Why some clicks on the board made no move. The engine names the rule.
 * @param {import("./session.js").Session} session @param {string[]} clicks
 */
export async function whyNot(session, clicks) {
  const { game, state } = session;
  if (!state || state.verdict) return "The game is over. Start a new game, or go back and try another move.";
  const drawer = awaitedTile(session);
  if (drawer) return `First enter the tile that ${drawer.toUpperCase()} drew.`;
  if (whoMoves(session) === "engine") return `It is ${state.turn.toUpperCase()}'s turn, and the engine is thinking.`;
  const why = await session.host.whyIllegal(game.record, game.position(game.record.at), attemptOf(state, clicks));
  return why ? `You cannot play that: ${why}.` : "That is not a move here.";
}
