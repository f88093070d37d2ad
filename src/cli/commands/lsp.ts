import type * as Server from "../../lsp/server.js";
import { load } from "../../package-files.js";
import { EXIT } from "../terminal.js";

/** The server is a bundle of its own, so that a lint run never loads it. It ends the process when the editor says so. */
export function lspCommand(): number {
  (load("#dist/lsp.cjs") as typeof Server).serve();
  return EXIT.clean;
}
