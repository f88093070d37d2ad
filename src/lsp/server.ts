import { isDeepStrictEqual } from "node:util";
import { TextDocument } from "vscode-languageserver-textdocument";
import {
  CodeActionKind,
  createConnection,
  type Diagnostic,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  type ServerCapabilities,
  TextDocuments,
  TextDocumentSyncKind,
  type WorkspaceClientCapabilities,
} from "vscode-languageserver/node.js";
import { POLL_MS } from "../engine/workspace/chart-cache-watch.js";
import { printable } from "../report/escape.js";
import { failureText } from "../report/text.js";
import { version } from "../support/version.js";
import { pathOf, uriOf } from "./buffers.js";
import { codeActions, FIX_ALL } from "./code-actions.js";
import { diagnosticsOf } from "./diagnostics.js";
import { FolderWatcher } from "./folder-watcher.js";
import { hover } from "./hover.js";
import { Places } from "./places.js";
import { Session } from "./session.js";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

// Just long enough for the keystrokes that queued up behind a run to be linted as one.
const COALESCE_MS = 2;

/** Speaks the Language Server Protocol on standard input and output. */
export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  const session = new Session();
  const places = new Places(session.buffers, session.folders);
  const published = new Map<string, Diagnostic[]>();
  /** Edited documents get an answer even if it is the same: an editor moves the old ranges along with the text. */
  const edited = new Set<string>();
  const watcher = new FolderWatcher((file) => {
    session.changedOnDisk(uriOf(file), true);
    refreshSoon();
  });
  let client: WorkspaceClientCapabilities | undefined;
  let placed: { layout: string | undefined; diagnostics: WeakMap<object, Diagnostic> } = {
    layout: undefined,
    diagnostics: new WeakMap(),
  };
  let timer: NodeJS.Timeout | undefined;
  let running: AbortController | undefined;
  let refreshed = Promise.resolve();

  const tell = (message: string): void =>
    void connection.sendNotification("window/showMessage", { type: 1, message: `tfkubelint: ${printable(message)}` });

  function publish(): void {
    // Places move while a file is half-typed, and URIs change with what is open.
    const layout = [...session.buffers.uris.values(), ...session.folders.values()].join("\n");
    if (layout !== placed.layout || session.buffers.halfTyped.size > 0)
      placed = { layout: undefined, diagnostics: new WeakMap() };
    if (session.buffers.halfTyped.size === 0) placed.layout = layout;
    const current = diagnosticsOf(session, places, placed.diagnostics);
    for (const uri of new Set([...edited, ...published.keys(), ...current.keys()])) {
      const diagnostics = current.get(uri) ?? [];
      if (!edited.delete(uri) && isDeepStrictEqual(diagnostics, published.get(uri))) continue;
      if (diagnostics.length > 0) published.set(uri, diagnostics);
      else published.delete(uri);
      void connection.sendDiagnostics({ uri, version: documents.get(uri)?.version, diagnostics });
    }
  }

  /** The edited files are answered first. The other roots follow, unless a newer change comes in between. */
  async function lintAndPublish(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    if (await session.preview([...edited].flatMap((uri) => pathOf(uri) ?? []))) publish();
    await session.refresh(signal, tell);
    if (signal.aborted) return;
    publish();
    watcher.watchOnly(session.unwatchedFolders());
  }

  function refresh(): void {
    clearTimeout(timer);
    timer = undefined;
    const { signal } = (running = new AbortController());
    refreshed = refreshed.then(() => lintAndPublish(signal)).catch((error: unknown) => tell(failureText(error)));
  }

  function refreshSoon(): void {
    running?.abort();
    clearTimeout(timer);
    timer = setTimeout(refresh, COALESCE_MS);
  }

  /** A request is answered for the latest text, and for all roots. */
  async function upToDate(): Promise<void> {
    if (session.pollOutside()) refreshSoon();
    for (let awaited; timer || awaited !== refreshed;) {
      if (timer) refresh();
      await (awaited = refreshed);
    }
  }

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    client = capabilities.workspace;
    for (const { uri } of workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : [])) session.addFolder(uri);
    return { capabilities: CAPABILITIES, serverInfo: { name: "tfkubelint", version: version() } };
  });

  connection.onInitialized(() => {
    if (client?.didChangeWatchedFiles?.dynamicRegistration) {
      // file() and templatefile() can read a file of any name.
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: "**/*" }] })
        .catch(() => tell("the editor does not watch files, so only changes to open ones are seen"));
    }
    if (client?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        for (const { uri } of removed) session.removeFolder(uri);
        for (const { uri } of added) session.addFolder(uri);
        refreshSoon();
      });
    }
    setInterval(() => session.pollOutside() && refreshSoon(), POLL_MS).unref();
    refreshSoon();
  });

  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri, type } of changes) session.changedOnDisk(uri, type !== FileChangeType.Changed);
    refreshSoon();
  });

  for (const event of [documents.onDidChangeContent, documents.onDidSave]) {
    event(({ document }) => {
      session.setText(document.uri, document.getText());
      edited.add(document.uri);
      refreshSoon();
    });
  }

  documents.onDidClose(({ document }) => {
    session.close(document.uri);
    refreshSoon();
  });

  connection.onCodeAction(async (params) => {
    await upToDate();
    return codeActions(params, session, places);
  });

  connection.onHover(async ({ textDocument: { uri }, position }) => {
    await upToDate();
    const document = documents.get(uri);
    const file = pathOf(uri);
    if (!document || !file) return null;
    // The engine's offsets leave out a byte order mark.
    const offset = document.offsetAt(position) - (document.getText().startsWith("\ufeff") ? 1 : 0);
    return hover(file, offset, session, places) ?? null;
  });

  documents.listen(connection);
  connection.listen();
}
