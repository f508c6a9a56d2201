// Node's own modules, wherever they can be had: Deno, Bun, Electron and Jest have them too, beside parts of a browser.

/** The build for `require` fills this in, since Jest allows no `import()`. @type {((name: string) => any) | undefined} */
const requireModule = /** @type {any} */ (globalThis).TICTAC_REQUIRE;

/**
 * The name is a variable so that bundlers for browsers leave it alone.
 * @param {string} name @returns {Promise<any>} undefined if this runtime lacks it
 */
export async function builtIn(name) {
  const { process } = globalThis;
  try {
    const found = process?.getBuiltinModule?.(name) ?? requireModule?.(name);
    // A browser would log the failed import as an error.
    return (
      found ?? (process?.versions?.node ? await import(/* @vite-ignore */ /* webpackIgnore: true */ name) : undefined)
    );
  } catch {
    return undefined;
  }
}
