// Why a move is not legal, in a player's words. The engine names the rule, and its state has the facts.

import { Refusal } from "./client.js";

const [ALL, ANY] = [new Intl.ListFormat("en"), new Intl.ListFormat("en", { type: "disjunction" })];

/** @param {string} word @param {TwoState} state @returns {Record<string, string>} */
function reasonsOfTwo(word, { turn, cells, size, grid, moves }) {
  const squares = word.match(/[a-z]\d+/g) ?? [];
  const [from, to, side] = [squares[0], squares.at(-1), turn.toUpperCase()];
  const cellAt = (/** @type {unknown} */ name) => cells.find(({ square }) => square === name);
  const reach = moves.flatMap((move) => (move.type === "grid" ? move.to : []));
  return {
    notation: "it is no move of Tic Tac Two; c3 adds a piece, c3d4 moves one, @d3 moves the grid",
    occupied: `${to} is occupied by ${cellAt(to)?.piece?.toUpperCase()}; a piece needs an empty square`,
    "off-board": `${cellAt(from) ? to : from} is off the ${size}×${size} board`,
    opening:
      word === to
        ? `${to} is outside the grid, and in the opening a piece must be added inside it`
        : "until both sides have two pieces on the board, the only move is to add one in the grid",
    "empty-reserve": `${side} has no piece left in reserve; move a piece or the grid`,
    "not-own-piece": `${side} has no piece on ${from}; only an own piece can be moved`,
    "add-outside-grid": `${to} is outside the grid, and a piece must be added inside it`,
    "lift-outside-grid": `${from} is outside the grid, and a piece must be lifted from inside it`,
    "drop-outside-grid": `${to} is outside the grid, and a piece must be put down inside it`,
    "grid-off-board": `a grid centred on ${to} would overhang the board`,
    "grid-unmoved": `the grid is on ${to} already, and there is no pass`,
    "grid-out-of-reach": `the grid is on ${grid.square}, and can go ${reach.length ? `only to ${ANY.format(reach)}` : "nowhere now"}`,
    repetition: "repetition bars it, as it has been made three times from this position; choose another",
  };
}

/** @param {string} word @param {TrekState} state @returns {Record<string, string>} */
function reasonsOfTrek(word, { turn, hand, draws, cells }) {
  const [to] = word.split(":");
  const ownFire = cells.find(({ side, fire }) => fire && side === turn)?.square;
  return {
    notation: word.startsWith("+")
      ? "a draw is +d, +f, +g, +l or +m"
      : "it is no move of Trek; name a square next to a tile as x,y, such as -1,2",
    occupied: `${to} is occupied; a tile needs an empty square`,
    "empty-hand": "no tile is in hand",
    "not-in-bag": `the bag has no such tile left; it holds only ${ALL.format(draws.map(({ terrain }) => terrain))}`,
    "not-adjacent": `${to} is not next to any tile; a new one must share an edge`,
    "terrain-mismatch": `the ${hand} in hand must be laid next to a ${hand} or a lake`,
    "not-own-fire": `${turn.toUpperCase()} has no fire there; only an own fire can be moved`,
    "fire-must-move": `it makes a line with all six fires out, so one must be moved, as in ${to}:${ownFire}`,
    "fire-cannot-move": `a fire moves only when a line is made with all six out, if the rule set allows it; play ${to}`,
  };
}

/**
 * Why a move or a draw cannot be played in the client's position, or null if it can.
 * @param {import("./client.js").Client} client @param {string} word
 */
export async function whyIllegal(client, word) {
  const answer = await client.query(`legal ${word}`).catch((error) => {
    // The server lets no word through that has characters which no move has.
    if (error instanceof Refusal) return "false notation";
    throw error;
  });
  const [, rule] = answer.split(" ");
  if (!rule) return null;
  if (rule === "game-over") return "the game is over";
  const [state, move] = [await client.state(), word.toLowerCase()];
  const reasons = state.kind === "two" ? reasonsOfTwo(move, state) : reasonsOfTrek(move, state);
  return reasons[rule] ?? `it breaks the rule “${rule}”`;
}
