// An engine in one role on the page. It is started when first needed, and again after it has died.

import { Client, Refusal } from "./client.js";
import { OWN_ENGINE } from "./game.js";
import { connect } from "./server.js";

const ERROR_LINES_KEPT = 40;

/** Whether the engine did as it was asked. A failure other than a refusal is passed on. @param {Promise<unknown>} call */
export const isAccepted = (call) =>
  call.then(
    () => true,
    (error) => (error instanceof Refusal ? false : Promise.reject(error)),
  );

export class Engine {
  /** @type {Client | null} */
  #client = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** The values that its options have been given. @type {Map<string, string>} */
  #settings = new Map();
  #isClosed = false;
  /** @type {string[]} */
  #errorLines = [];
  /** What its handshake declared. @type {import("./client.js").Option[]} */
  options = [];

  /**
   * @param {string} name as the server offers it
   * @param {string} role what messages and the protocol panel call it
   * @param {EngineEvents} events
   */
  constructor(name, role, events) {
    this.name = name;
    this.isBot = name !== OWN_ENGINE;
    this.role = role;
    this.events = events;
  }

  get busy() {
    return this.#client?.busy ?? false;
  }

  /**
   * Runs `talk` once the engine has finished with all earlier ones.
   * @template T @param {(client: Client) => Promise<T>} talk @returns {Promise<T>}
   */
  turn(talk) {
    const result = this.#queue
      .then(() => this.#start())
      .then(talk)
      .catch((error) => {
        throw this.#named(error);
      });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** @param {string} name */
  option(name) {
    return this.options.find((option) => option.name.toLowerCase() === name.toLowerCase());
  }

  /**
   * During a turn, sets those options that the engine has; null is the default.
   * @param {Record<string, string | number | null>} values
   */
  async configure(values) {
    for (const [name, wanted] of Object.entries(values)) {
      const option = this.option(name);
      const value = String(wanted ?? option?.default);
      if (!option || this.#settings.get(name) === value) continue;
      await this.#client?.setOption(name, value);
      this.#settings.set(name, value);
    }
  }

  /** An error that names it, with its last lines of standard error as the `detail`. @param {string} what it did */
  failure(what) {
    return Object.assign(new Error(`The ${this.role} engine ${what}`), { detail: this.#errorLines.join("\n") });
  }

  close() {
    this.#isClosed = true;
    this.#client?.close();
  }

  /**
   * Says which engine an `EngineFailure` is of. It goes by the field, as the package has its own copy of the class.
   * @param {Error & { what?: string }} error
   */
  #named(error) {
    return error.what ? this.failure(error.what) : error;
  }

  async #start() {
    if (this.#client && !this.#client.ended) return this.#client;
    this.#errorLines = [];
    const transport = await connect(this.name, (line) => {
      this.#errorLines = [...this.#errorLines.slice(1 - ERROR_LINES_KEPT), line];
      this.events.log(this, `! ${line}`);
    });
    /** @type {Client} */
    const client = new Client({
      send: (line) => {
        this.events.log(this, `> ${line}`);
        transport.send(line);
      },
      onLine: (listener) =>
        transport.onLine((line) => {
          this.events.log(this, `< ${line}`);
          listener(line);
        }),
      onClose: (listener) =>
        transport.onClose?.((error) => {
          this.events.log(this, `! ${error.message}`);
          // A call that is waiting reports the end itself.
          if (!client.busy) this.events.failed(this.#named(error));
          listener(error);
        }),
      close: () => transport.close(),
    });
    this.#client = client;
    // It may have been closed while it was connecting.
    if (this.#isClosed) client.close();
    this.#settings.clear();
    this.options = await client.handshake();
    return client;
  }
}
