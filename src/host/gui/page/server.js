// Where the page's engines come from. Nothing else in the page knows of the server.

/** The names of the engines on offer. The first is tictac itself. @returns {Promise<string[]>} */
export const engineNames = async () => (await fetch("engines")).json();

/** Starts an engine, by its place among the names. @param {number} index @returns {import("./client.js").Transport} */
export function connect(index) {
  const socket = new WebSocket(new URL(`engines/${index}`, location.href).href.replace(/^http/, "ws"));
  /** @type {string[]} */
  const early = [];
  socket.onopen = () => early.forEach((line) => socket.send(line));
  return {
    send: (line) => (socket.readyState === WebSocket.CONNECTING ? early.push(line) : socket.send(line)),
    onLine: (listener) => (socket.onmessage = ({ data }) => listener(data)),
    onClose: (listener) =>
      (socket.onclose = ({ reason }) => listener(new Error(`The engine ${reason || "cannot be reached; is tictac gui still running?"}`))),
    close() {
      socket.onclose = socket.onmessage = null;
      socket.close();
    },
  };
}
