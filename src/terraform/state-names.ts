import path from "node:path";
import type { Block, Body } from "../hcl/ast.js";
import { attributeOf, literalString, textsOf } from "../hcl/walk.js";
import { digestOf } from "../support/digest.js";
import type { Value } from "../values/value.js";

/** A digest of the settings that tell one state, or one family of workspaces, from all others. */
export type StateName = string;

/** One way to read which state a data source means. */
export interface WantedState {
  readonly name: StateName;
  /** What `terraform.workspace` is in the root that wrote it, if that is known. */
  readonly workspace?: string;
  /** The part of the state's name that tells it from the other states of that root. */
  readonly environment?: string;
}

type Setting = (name: string) => string | undefined;

/** The settings that choose a state, each with its default, if it has one. */
const ADDRESSES = new Map<string, Readonly<Record<string, string | undefined>>>([
  ["s3", { bucket: undefined, key: undefined }],
  ["gcs", { bucket: undefined, prefix: "" }],
  ["azurerm", { storage_account_name: undefined, container_name: undefined, key: undefined }],
  ["consul", { address: "", path: undefined }],
  ["http", { address: undefined }],
  // Each cluster has its own Secret of that name.
  ["kubernetes", { secret_suffix: undefined, namespace: "default", host: "", config_path: "", config_context: "" }],
  ["oss", { bucket: undefined, prefix: "env:", key: "terraform.tfstate" }],
  ["cos", { bucket: undefined, prefix: "", key: "terraform.tfstate" }],
]);
const LOCAL_STATE = "terraform.tfstate";

function nameOf(...parts: (string | undefined)[]): StateName[] {
  return parts.includes(undefined) ? [] : [digestOf(JSON.stringify(parts))];
}

/** A setting that is there and not known is `null`, and then no default stands in for it. */
function addressOf(type: string, setting: (name: string) => string | null | undefined): (string | undefined)[] {
  const settings = Object.entries(ADDRESSES.get(type) ?? { "": undefined });
  return settings.map(([name, fallback]) => (setting(name) === undefined ? fallback : (setting(name) ?? undefined)));
}

function settingsOf(body: Body | undefined): (name: string) => string | null | undefined {
  return (name) => {
    const expression = body && attributeOf(body, name);
    return expression && (literalString(expression) ?? null);
  };
}

function namesInHcp(block: Block, directory: string): StateName[] {
  const workspaces = block.blocks.find(({ type }) => type === "workspaces");
  const organization = settingsOf(block)("organization") ?? undefined;
  const [name, prefix] = ["name", "prefix"].map((key) => settingsOf(workspaces)(key) ?? undefined);
  const tags = workspaces && attributeOf(workspaces, "tags");
  // Tags do not name a workspace. But by custom, those of the root in `network` with that tag are `network-ENV`.
  const folder = path.basename(directory);
  const custom = tags && textsOf(tags).includes(folder) ? `${folder}-` : undefined;
  return [
    ...nameOf("hcp", organization, name),
    ...nameOf("hcp prefix", organization, prefix),
    ...nameOf("hcp tag", organization, custom),
  ];
}

/** The states that a root writes. None where a setting is left to `-backend-config`. */
export function statesWritten(backend: Block | undefined, directory: string): StateName[] {
  const type = backend?.type === "cloud" ? "remote" : (backend?.labels[0]?.text ?? "local");
  const setting = settingsOf(backend);
  if (backend && type === "remote") return namesInHcp(backend, directory);
  if (type === "local")
    return setting("path") === null ? [] : nameOf(type, path.resolve(directory, setting("path") ?? LOCAL_STATE));
  const address = addressOf(type, setting);
  const prefix = type === "s3" ? (setting("workspace_key_prefix") ?? "env:") : "";
  return [...nameOf(type, ...address), ...nameOf(`${type} workspaces`, prefix, ...address)];
}

function textOf(value: Value | undefined): string | undefined {
  return value?.kind === "string" && !value.when ? value.value : undefined;
}

function memberOf(value: Value | undefined, name: string): Value | undefined {
  if (value?.kind === "object" && (value.extent !== "open" || value.entries.has(name))) {
    const member = value.entries.get(name);
    return member?.kind === "null" ? undefined : member;
  }
  return value && { kind: "unknown" };
}

/** A name may be known only as far as its prefix, as in `network-${var.environment}`. The longest prefix comes first. */
function wantedInHcp(organization: string | undefined, workspace: Value | undefined): WantedState[] {
  const whole = textOf(workspace);
  const start = whole ?? textOf(workspace?.kind === "unknown" ? workspace.parts?.[0] : undefined) ?? "";
  const ends = [...start.matchAll(/[-_]/g)].map(({ index }) => index + 1).reverse();
  return [
    ...nameOf("hcp", organization, whole).map((name) => ({ name })),
    ...ends.flatMap((end) => {
      const [prefix, environment] = [start.slice(0, end), whole?.slice(end)];
      return [
        ...nameOf("hcp prefix", organization, prefix).map((name) => ({ name, environment })),
        ...nameOf("hcp tag", organization, prefix).map((name) => ({ name, environment, workspace: whole })),
      ];
    }),
  ];
}

/** S3 keeps the state of a workspace at PREFIX/WORKSPACE/KEY, and a data source may name that whole. */
function wantedByKey(text: Setting): WantedState[] {
  const steps = text("key")?.split("/") ?? [];
  return steps.slice(1, -1).flatMap((workspace, index) => {
    const [prefix, key] = [steps.slice(0, index + 1), steps.slice(index + 2)].map((part) => part.join("/"));
    return nameOf("s3 workspaces", prefix, text("bucket"), key).map((name) => ({ name, workspace }));
  });
}

/** The states that a data source may read, the most likely first. `directory` is where Terraform runs. */
export function statesWanted(type: string, settings: Value, directory: string): WantedState[] {
  const given = (name: string): Value | undefined => memberOf(settings, name);
  if (type === "tfe_outputs") return wantedInHcp(textOf(given("organization")), given("workspace"));
  const backend = textOf(given("backend")) ?? "";
  const config = given("config");
  const text: Setting = (name) => textOf(memberOf(config, name));
  if (backend === "remote") return wantedInHcp(text("organization"), memberOf(memberOf(config, "workspaces"), "name"));
  const workspace = given("workspace") ? textOf(given("workspace")) : "default";
  if (backend === "local") {
    const file = workspace === "default" ? text("path") : undefined;
    return nameOf(backend, file && path.resolve(directory, file)).map((name) => ({ name }));
  }
  const address = addressOf(backend, (name) => memberOf(config, name) && (text(name) ?? null));
  if (workspace === "default") {
    const own = nameOf(backend, ...address).map((name) => ({ name, workspace }));
    return [...own, ...(backend === "s3" ? wantedByKey(text) : [])];
  }
  const prefix =
    backend !== "s3" ? "" : memberOf(config, "workspace_key_prefix") ? text("workspace_key_prefix") : "env:";
  return nameOf(`${backend} workspaces`, prefix, ...address).map((name) => ({ name, workspace }));
}
