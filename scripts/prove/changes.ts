import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { groupBy } from "../../src/support/group-by.js";
import { type ApiServer, DEFAULT_KUBERNETES, withServer } from "../lab/api-server.js";
import { withStatusUpdates } from "../lab/status-updates.js";
import { DEFAULT_PROVIDER, withWorkspace, type Workspace } from "../lab/terraform.js";
import {
  type ChangeTrial,
  CHART,
  type Fate,
  predictionsFor,
  trialsOf,
  type Way,
  WAYS,
  writeAll,
} from "./change-trials.js";
import { builtInOriginals } from "./mutations.js";
import type { Proof } from "./proof.js";
import { posterTo, sampleOf, SEED } from "./sent-objects.js";

/** By way and change: what the lab did. `npm test` replays it. */
export type RecordedFates = Record<Way, Record<string, Fate>>;
export const RECORDED_FATES: string = fileURLToPath(new URL("../../test/fixtures/changes/fates.json", import.meta.url));

const PER_KIND: Readonly<Record<Way, number>> = { typed: 12, manifest: 6, chart: 6 };
const LEAST_SHARE = 0.95;
const HELM_PROVIDER = "3.1.2";
/** Any other refusal is about the new value itself, which other rules are for. */
const OF_THE_CHANGE =
  /immutable|updates to .* are forbidden|pod updates may not|cannot change|may not (be )?change|can not be less/;

interface Event {
  readonly type: string;
  readonly diagnostic?: {
    readonly severity: string;
    readonly summary: string;
    readonly detail: string;
    readonly range?: { readonly filename: string };
  };
  readonly hook?: { readonly resource: { readonly resource_name: string } };
  readonly change?: { readonly action: string; readonly resource: { readonly resource_name: string } };
}

interface Step {
  /** By the name of a resource. */
  readonly errors: ReadonlyMap<string, string>;
  readonly actions: ReadonlyMap<string, string>;
  readonly completed: ReadonlySet<string>;
}

async function step({ terraform }: Workspace, ...args: string[]): Promise<Step> {
  const { stdout } = await terraform(...args, "-json", "-parallelism=20");
  const events = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Event);
  const failed = events.flatMap(({ diagnostic }) => (diagnostic?.severity === "error" ? diagnostic : []));
  return {
    errors: new Map(
      failed.map(({ range, summary, detail }) => [range?.filename.replace(/\.tf$/, "") ?? "", `${summary} ${detail}`]),
    ),
    actions: new Map(
      events.flatMap(({ type, change }) =>
        type === "planned_change" && change ? [[change.resource.resource_name, change.action]] : [],
      ),
    ),
    completed: new Set(
      events.flatMap(({ type, hook }) => (type === "apply_complete" && hook?.resource.resource_name) || []),
    ),
  };
}

/** A trial that is left out never got to an update, or was refused for its value. */
async function fatesOf(
  workspace: Workspace,
  way: Way,
  trials: readonly ChangeTrial[],
): Promise<Map<ChangeTrial, Fate>> {
  const live = new Map(trials.map((trial, index) => [`${way}-${index}`, trial]));
  const write = (name: string, side: 0 | 1): void =>
    writeFileSync(join(workspace.folder, `${name}.tf`), live.get(name)?.textsAs(name)[side] ?? "");
  const fates = new Map<ChangeTrial, Fate>();
  /** Nothing is deleted in the lab, where no controller would let that end. */
  const drop = (names: Iterable<string>): void => {
    const file = join(workspace.folder, "terraform.tfstate");
    const gone = new Set(names);
    for (const name of gone) if (live.delete(name)) rmSync(join(workspace.folder, `${name}.tf`));
    const state = JSON.parse(readFileSync(file, { encoding: "utf8", flag: "a+" }) || "null") as {
      resources: { name: string }[];
    } | null;
    if (state)
      writeFileSync(
        file,
        JSON.stringify({ ...state, resources: state.resources.filter(({ name }) => !gone.has(name)) }),
      );
  };
  const settle = (name: string, fate: Fate): void =>
    void (live.has(name) && fates.set(live.get(name) as ChangeTrial, fate));
  async function untilPlanned(): Promise<Step> {
    for (;;) {
      const plan = await step(workspace, "plan", "-refresh=false");
      if (plan.errors.size === 0) return plan;
      if (![...plan.errors.keys()].some((name) => live.has(name)))
        throw new Error([...plan.errors.values()].join("\n"));
      drop(plan.errors.keys());
    }
  }

  for (const name of live.keys()) write(name, 0);
  if (way === "manifest") await untilPlanned();
  const made = await step(workspace, "apply", "-auto-approve", "-refresh=false");
  drop([...live.keys()].filter((name) => !made.completed.has(name)));
  for (const name of live.keys()) write(name, 1);
  const { actions } = await untilPlanned();
  const replaced = [...live.keys()].filter((name) => actions.get(name) === "replace");
  for (const name of replaced) settle(name, "replaces");
  drop(replaced);
  const { errors, completed } = await step(workspace, "apply", "-auto-approve", "-refresh=false");
  for (const [name, text] of errors) if (OF_THE_CHANGE.test(text)) settle(name, "fails");
  // Some errors name no file.
  drop([...live.keys()].filter((name) => actions.has(name) && !completed.has(name)));
  // What the next plan still shows was not sent, or was stored in another form.
  const drifting = way === "typed" ? (await step(workspace, "plan")).actions : new Map<string, string>();
  for (const name of live.keys()) if (!drifting.has(name)) settle(name, "applies");
  drop([...live.keys()]);
  return fates;
}

async function measure(server: ApiServer, workspace: Workspace, way: Way, recorded: RecordedFates): Promise<string[]> {
  const sample = [...groupBy(trialsOf(way), ({ kind }) => kind).values()].flatMap((ofKind) =>
    sampleOf(ofKind, PER_KIND[way]),
  );
  const fates = [...(await withStatusUpdates(server, fatesOf(workspace, way, sample)))];
  const predictions = await predictionsFor(fates.map(([trial]) => trial));
  const all = fates.map(([{ change }, fate], index) => ({ change, fate, said: predictions[index] }));
  for (const { change, fate } of all) recorded[way][change] = fate;
  const harmful = all.filter(({ fate }) => fate !== "applies");
  const missed = harmful.filter(({ said }) => said === "applies");
  const falseAlarms = all.filter(({ fate, said }) => fate === "applies" && said !== "applies");
  console.log(
    `${way}, seed ${SEED}: of ${sample.length} changes, ${harmful.length} fail or replace, and ${harmful.length - missed.length} of those are named. ${all.length - harmful.length} apply in place, with ${falseAlarms.length} false alarms.`,
  );
  for (const { change, fate } of missed) console.log(`  missed: ${change} ${fate}`);
  const isShort = missed.length > harmful.length * (1 - LEAST_SHARE);
  return [
    ...falseAlarms.map(({ change, said }) => `${way}: we say that this ${said}, and it applies: ${change}`),
    ...(isShort ? [`${way}: too few changes are named`] : []),
  ];
}

/** Applies valid objects, changes one field of each, and compares what the second apply does with what `diff` says. */
export const proveChanges: Proof = () =>
  withServer(DEFAULT_KUBERNETES, (server) =>
    withWorkspace({ releases: { kubernetes: DEFAULT_PROVIDER, helm: HELM_PROVIDER }, server }, async (workspace) => {
      // This also creates what admission looks up for a pod.
      await builtInOriginals(posterTo(server));
      writeAll(join(workspace.folder, ".."), Object.entries(CHART));
      const recorded = JSON.parse(readFileSync(RECORDED_FATES, "utf8")) as RecordedFates;
      const failures: string[] = [];
      for (const way of WAYS) {
        failures.push(...(await measure(server, workspace, way, recorded)));
        writeFileSync(RECORDED_FATES, `${JSON.stringify(recorded, undefined, 1)}\n`);
      }
      return failures;
    }),
  );
