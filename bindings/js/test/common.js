import path from "node:path";
import process from "node:process";

export const PACKAGE = path.dirname(import.meta.dirname);
export const PROJECT = path.resolve(PACKAGE, "../..");
export const TICTAC = path.resolve(process.env.TICTAC ?? `${PROJECT}/target/debug/tictac`);
