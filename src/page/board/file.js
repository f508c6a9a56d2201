// A file as text. It is UTF-8, unless a byte-order mark says that it is UTF-16.

/** Of a larger file, only the beginning is read. */
const MOST_BYTES = 20e6;
export const LINE_END = /\r\n?|\n/;

/**
 * Unlike `Blob.text` and `TextDecoder`, a FileReader follows a byte-order mark in every browser.
 * @param {Uint8Array<ArrayBuffer>} bytes @returns {Promise<string>}
 */
const decode = (bytes) =>
  new Promise((resolve, fail) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => fail(reader.error);
    reader.readAsText(new Blob([bytes]), "utf-8");
  });

/**
 * The decoder shows a byte that is not valid as U+FFFD, which a valid file may hold too. That character has the byte BD
 * in UTF-8 and FD in UTF-16. Lowering those by one makes it U+FFFC, and neither mends nor breaks any other.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
async function invalidLines(bytes) {
  const text = await decode(bytes.map((byte) => (byte === 0xbd || byte === 0xfd ? byte - 1 : byte)));
  return text.split(LINE_END).flatMap((line, index) => (line.includes("\ufffd") ? index + 1 : []));
}

/** @param {Blob} file @returns {Promise<Input>} */
export async function readFile(file) {
  const bytes = new Uint8Array(await file.slice(0, MOST_BYTES).arrayBuffer());
  const text = await decode(bytes);
  const invalid = text.includes("\ufffd") ? await invalidLines(bytes) : [];
  return { text, invalidLines: invalid, isCut: file.size > MOST_BYTES };
}

/** @param {number} line */
export const notText = (line) => `Line ${line} has a byte that is not valid text; save the file as UTF-8.`;
