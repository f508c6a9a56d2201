// The controls that take games in and out of the page: copying, pasting, saving and opening a file.

import { byId, field, html } from "../common/dom.js";
import { commandsOf, fragmentOf } from "../common/formats.js";
import { gameOf, pgnOf } from "./exchange.js";
import { readFile } from "./file.js";
import { NOTES, kindOf, shortCommand } from "./game.js";
import { kindOfFile, offerOf } from "./games-file.js";
import { guarded, tell } from "./messages.js";
import { openGame, openText } from "./opening.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./storage.js").Library} Library */

const FILE_TYPES = { json: "application/json", pgn: "application/x-chess-pgn" };

/** @param {string} text @param {string} what */
async function copy(text, what, remark = "") {
  field("text").value = text;
  field("text").select();
  try {
    await navigator.clipboard.writeText(text);
    tell(`The ${what} is copied.${remark}`);
  } catch {
    tell(`The ${what} is selected in the box, ready to copy.${remark}`);
  }
}

/** @param {GameRecord} record @param {string} text @param {keyof typeof FILE_TYPES} extension */
function save(record, text, extension) {
  const address = URL.createObjectURL(new Blob([text], { type: FILE_TYPES[extension] }));
  const name = `${record.rules}-${new Date(record.updated).toISOString().slice(0, 10)}.${extension}`;
  html("a", { href: address, download: name }).click();
  URL.revokeObjectURL(address);
  tell(`The game is saved as ${name}.`);
}

/**
 * Opens what was pasted, or read from a file. Of a journal or PGN it opens the first game, and offers the others.
 * @param {Session} session @param {Library} library @param {Input} input
 */
async function open(session, library, input) {
  const kind = kindOfFile(input.text);
  if (!kind) return openText(session, library, input).then(() => tell("It is on the board."));
  const { games, labels, notes, omissions } = await offerOf(input, kind, field("pgn-rules").value);

  const list = field("file-games");
  const openChosen = () => openGame(session, library, gameOf(games[Number(list.value)]));
  list.replaceChildren(...labels.map((label, index) => html("option", { value: index }, label)));
  list.onchange = guarded(openChosen);
  byId("file-note").textContent = [...omissions, ...notes].join(" ");
  byId("file-choice").hidden = games.length === 1 && !omissions.length;
  await openChosen();
  tell([`Game ${games[0].id} is on the board.`, ...omissions].join(" "));
}

/** The game that was played, without its variations. @param {import("./game.js").Game} game @returns {Shared} */
function sharedOf(game) {
  const { record, ending, lackingFirstTiles } = game;
  const position = lackingFirstTiles ? "startpos" : game.position(record.end);
  const stated = ending?.reason === undefined ? null : { result: ending.result, reason: ending.reason };
  return { ...record, position, realBag: record.realBag && kindOf(record.rules) === "trek", ...stated };
}

/** @param {import("./game.js").Game} game */
function omissionOf({ record: { steps }, mainLine }) {
  const hasMore = steps.length > mainLine.length || steps.some((step) => NOTES.some((key) => step[key]));
  return hasMore ? " To pass on all the variations and comments, save it as PGN." : "";
}

/** @param {Session} session @param {Library} library */
export function wireTransfer(session, library) {
  byId("copy-position").onclick = guarded(() => {
    const { game, state } = session;
    const position = game.lackingFirstTiles ? "startpos" : `fen ${state?.fen}`;
    return copy(commandsOf({ ...sharedOf(game), position, names: {}, result: undefined }), "position");
  });
  byId("copy-game").onclick = guarded(() => copy(commandsOf(sharedOf(session.game)), "game", omissionOf(session.game)));
  byId("copy-link").onclick = guarded(() => {
    const { game } = session;
    const [x, o] = [game.record.players.x, game.record.players.o].map(({ engine, skill }) => ({
      engine: engine && shortCommand(engine),
      skill,
    }));
    const view = { players: { x, o }, variation: game.isInVariation ? game.position(game.record.at) : "" };
    return copy(new URL(fragmentOf(sharedOf(game), game.ply, view), location.href).href, "link", omissionOf(game));
  });
  byId("save").onclick = guarded(() => save(session.game.record, `${JSON.stringify(session.game.record)}\n`, "json"));
  byId("save-pgn").onclick = guarded(async () => save(session.game.record, await pgnOf(session.game), "pgn"));
  byId("paste").onclick = guarded(() =>
    open(session, library, { text: field("text").value, invalidLines: [], isCut: false }),
  );
  byId("file").onchange = guarded(async () => {
    const file = field("file").files?.[0];
    if (!file) return;
    const input = await readFile(file);
    // Emptied, so that the same file can be chosen again.
    field("file").value = "";
    byId("file-choice").hidden = true;
    await open(session, library, input);
  });
}
