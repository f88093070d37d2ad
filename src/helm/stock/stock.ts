import type { Value } from "../../values/value.js";
import type { Memo } from "../chart/memo.js";
import type { Context, Watcher } from "../data/context.js";
import { Dict, Text } from "../data/data.js";
import type { Target } from "../render/capabilities.js";
import { readingAt } from "./readings.js";
import { type Anchors, restored, stored, type StoredValue } from "./stored-value.js";

/** What a template found at a path from one of the contexts. */
interface Fact {
  readonly context: number;
  readonly path: readonly string[];
  readonly reading: string;
}

/** One run of a template that met none of the user's values. It gives the same again while its facts hold. */
interface Run {
  readonly facts: readonly Fact[];
  /** The APIs that it asked the cluster about, with the answers. */
  readonly apis: ReadonlyMap<string, boolean | undefined>;
  readonly documents: readonly StoredValue[];
  readonly hashes: TemplateOutput["hashes"];
}

/** All that a run of a template gives, if it has no fault and no gap. */
export interface TemplateOutput {
  readonly documents: readonly Value[];
  /** Each with its input, which tells whether it must be masked. */
  readonly hashes: ReadonlyMap<string, string>;
}

/** Notes the facts of one run. */
class Recording implements Watcher {
  readonly facts: Fact[] = [];
  readonly apis = new Map<string, boolean | undefined>();
  isStock = true;
  private readonly followed = new Map<readonly string[], Context>();

  constructor(
    private readonly own: Context,
    private readonly factAt: (context: Context, path: readonly string[]) => Fact | undefined,
  ) {}

  follows(context: Context, fields: readonly string[], from: number): void {
    if (!this.isStock || (from === 0 && this.followed.get(fields) === context)) return;
    if (from === 0) this.followed.set(fields, context);
    // It names the template that runs. In another chart's context, it is what was left there.
    if (fields[from] === "Template") this.isStock = context === this.own;
    else {
      const fact = this.factAt(context, from === 0 ? fields : fields.slice(from));
      if (fact) this.facts.push(fact);
      else this.isStock = false;
    }
  }

  losesTrack(): void {
    this.isStock = false;
  }
}

/** The documents of one release that none of its values reach, kept between runs. Most of a large chart's are such. */
export class StockDocuments {
  private readonly runs: Map<string, Run>;
  private readonly names: readonly Text[];
  private readonly anchors: Anchors;
  /** Templates share most facts, and each is stored and checked once. */
  private readonly facts = new Map<string, Fact>();
  private readonly verdicts = new Map<Fact, boolean>();
  private recording: Recording | undefined;
  private isChanged = false;

  constructor(
    private readonly memo: Memo,
    private readonly contexts: readonly Context[],
    private readonly target: Target,
    at: Anchors["at"],
  ) {
    this.runs = memo.get("runs") ?? new Map<string, Run>();
    const release = contexts[0]?.peek("Release");
    this.names = release instanceof Dict ? [...release.values()].filter((data) => data instanceof Text) : [];
    this.anchors = { at, names: this.names.flatMap(({ pieces }) => pieces[0]?.source ?? []) };
  }

  /** What a template gave in an earlier run, if it would give that again. */
  recall(template: string): TemplateOutput | undefined {
    const run = this.runs.get(template);
    if (!run?.facts.every((fact) => this.holds(fact))) return undefined;
    for (const [api, answer] of run.apis) if (this.target.serves(api) !== answer) return undefined;
    return { documents: run.documents.map((document) => restored(document, this.anchors)), hashes: run.hashes };
  }

  /** Keeps the documents that `run` gives, if it met nothing of the user's and changed nothing. */
  record(template: string, context: Context, run: () => TemplateOutput | undefined): void {
    const recording = new Recording(context, (...place) => this.factAt(...place));
    this.watchWith(recording);
    const output = run();
    this.watchWith(undefined);
    this.recheck();
    const { isStock, facts, apis } = recording;
    if (!output || !isStock || !facts.every((fact) => this.holds(fact))) return;
    const documents = output.documents.map((value) => stored(value, this.anchors));
    if (!documents.every((document) => document !== undefined)) return;
    this.runs.set(template, { facts: [...new Set(facts)], apis, documents, hashes: output.hashes });
    this.isChanged = true;
  }

  /** A template has run, and may have changed what others read. */
  recheck(): void {
    this.verdicts.clear();
  }

  /** The running template has asked whether the cluster serves an API. */
  noteQuestion(api: string): void {
    this.recording?.apis.set(api, this.target.serves(api));
  }

  save(): void {
    if (this.isChanged) this.memo.set("runs", this.runs);
    this.memo.save();
  }

  private watchWith(recording: Recording | undefined): void {
    this.recording = recording;
    for (const context of this.contexts) context.watcher = recording;
  }

  private factAt(context: Context, path: readonly string[]): Fact | undefined {
    const reading = readingAt(context, path, this.names);
    if (reading === undefined) return undefined;
    const index = this.contexts.indexOf(context);
    const key = `${index} ${path.join("\0")}`;
    let fact = this.facts.get(key);
    if (fact?.reading !== reading) this.facts.set(key, (fact = { context: index, path, reading }));
    return fact;
  }

  private holds(fact: Fact): boolean {
    let verdict = this.verdicts.get(fact);
    if (verdict === undefined) {
      verdict = readingAt(this.contexts[fact.context] as Context, fact.path, this.names) === fact.reading;
      this.verdicts.set(fact, verdict);
    }
    return verdict;
  }
}
