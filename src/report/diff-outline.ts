// Puts the changes of a diff in the order in which a reviewer needs them, and says once what many have in common.
import { diffLines } from "diff";
import type { DefinitionDiff, FieldDiff, ObjectDiff } from "../engine/changes/diff-result.js";
import type { Location } from "../engine/result.js";
import type { Plain } from "../engine/snapshot/fields.js";
import { groupBy } from "../support/group-by.js";
import { count } from "./text.js";

export interface Line {
  readonly text: string;
  readonly location?: Location;
  readonly details?: readonly Line[];
}

export interface Section {
  readonly title: string;
  readonly sign: string;
  readonly lines: readonly Line[];
}

const SHARED_FROM = 3;
const MOST_FIELDS = 12;
const MOST_NAMED = 4;
const MOST_TEXT_LINES = 6;
const LONGEST_VALUE = 90;
/** A new one of these restricts what is running. */
const RESTRICTING =
  /NetworkPolicy$|WebhookConfiguration$|AdmissionPolicy|^(ResourceQuota|LimitRange|PodDisruptionBudget)$/;

const SECTIONS = [
  { action: "delete", title: "Deleted", sign: "-", word: "deleted" },
  { action: "replace", title: "Replaced", sign: "±", word: "replaced" },
  { action: "skip", title: "Changed, but not applied", sign: "!", word: "not applied" },
  { action: "add", title: "Added", sign: "+", word: "added" },
  { action: "leave", title: "Left in the cluster, and no longer managed", sign: "·", word: "left in the cluster" },
  { action: "update", title: "Updated", sign: "~", word: "updated" },
] as const;

function some(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function short(text: string, from = 0): string {
  const start = from > LONGEST_VALUE / 2 ? from - 20 : 0;
  return `${start > 0 ? "…" : ""}${text.slice(start, start + LONGEST_VALUE)}${text.length > start + LONGEST_VALUE ? "…" : ""}`;
}

/** The lines that differ between two texts, if there are few enough changes to tell quickly. */
function textLines(before: string, after: string): Line[] {
  const parts = diffLines(before, after, { maxEditLength: 200 }) ?? [];
  const lines = parts.flatMap(({ added, removed, value }) =>
    added || removed
      ? value
          .trimEnd()
          .split("\n")
          .map((line) => `${added ? "+" : "-"} ${short(line)}`)
      : [],
  );
  const more = lines.length - MOST_TEXT_LINES;
  return [...lines.slice(0, MOST_TEXT_LINES), ...(more > 0 ? [`and ${count(more, "more line")}`] : [])].map((text) => ({
    text,
  }));
}

/** Its digits tell a reader nothing, and differ from one environment to the next. A commit's do tell. */
function isChecksum({ path, before, after }: FieldDiff): boolean {
  return (
    /sum|hash|digest/i.test(lastKey(path)) &&
    [before, after].every((value) => typeof value === "string" && /^[\da-f]{32,}$/.test(value))
  );
}

function fieldLine(field: FieldDiff, name = field.path): Line {
  const { change, before, after, isCertain, location } = field;
  if (isChecksum(field)) return { text: `${name}: a new checksum`, location };
  const json = (value: Plain | undefined): string => JSON.stringify(value) ?? "";
  const [old, now] = [json(before), json(after)];
  if (change === "changed" && old === now) return { text: `${name}: something unknown in it may change`, location };
  if (
    typeof before === "string" &&
    typeof after === "string" &&
    [before, after].some((text) => text.trim().includes("\n"))
  )
    return { text: `${name}: its text changes`, location, details: textLines(before, after) };
  let alike = 0;
  while (alike < old.length && old[alike] === now[alike]) alike += 1;
  const from = Math.max(old.length, now.length) > LONGEST_VALUE ? alike : 0;
  const words = {
    added: `added ${short(now)}`,
    removed: `removed ${short(old)}`,
    changed: `${short(old, from)} → ${short(now, from)}`,
    reordered: "another order",
    "secret changed": "a secret changes",
  }[change];
  return { text: `${name}: ${words}${isCertain ? "" : " (perhaps)"}`, location };
}

function definitionLines({ otherChanges, ...lists }: DefinitionDiff): Line[] {
  const named = [
    ["versions removed", lists.versionsRemoved],
    ["fields removed", lists.fieldsRemoved],
    ["versions added", lists.versionsAdded],
    ["fields added", lists.fieldsAdded],
  ] as const;
  return [
    ...named.flatMap(([words, names]) => (names.length > 0 ? { text: `${words}: ${some(names)}` } : [])),
    ...(otherChanges > 0 ? [{ text: `${count(otherChanges, "other change")} to its schema` }] : []),
  ];
}

/** As `stacks/shop (dev, prod)`. */
function placesOf(objects: readonly ObjectDiff[]): string {
  const places = [...groupBy(objects, ({ root }) => root)].map(([root, own]) => {
    const environments = [...new Set(own.flatMap(({ environment }) => environment ?? []))];
    return environments.length === 0 ? root : `${root} (${some(environments.sort())})`;
  });
  return some(places.sort());
}

function nameOf({ kind, namespace, name }: ObjectDiff): string {
  return `${kind} ${namespace === undefined ? "" : `${namespace}/`}${name}`;
}

/** The last key of a path: a label is one change, whether it is on an object or on its pods. */
function lastKey(path: string): string {
  return /\["(?:[^"\\]|\\.)*"\]$|[\w-]+(\[[^\]]*\])?$/.exec(path)?.[0] ?? path;
}

function likenessOf(field: FieldDiff): string {
  const { path, change, before, after } = field;
  return JSON.stringify(isChecksum(field) ? [lastKey(path)] : [lastKey(path), change, before, after]);
}

/** The changes to fields that many updated objects have alike. */
function sharedFields(updates: readonly ObjectDiff[]): Map<string, Line> {
  const all = updates.flatMap((object) => object.fields.map((field) => ({ object, field })));
  const shared = new Map<string, Line>();
  for (const [likeness, alike] of groupBy(all, ({ field }) => likenessOf(field))) {
    const names = [...new Set(alike.map(({ object }) => nameOf(object)))];
    const field = alike[0]?.field;
    if (!field || names.length < SHARED_FROM || field.change === "secret changed") continue;
    const line = fieldLine(
      field,
      alike.every((one) => one.field.path === field.path) ? field.path : lastKey(field.path),
    );
    const kinds = [...new Set(alike.map(({ object }) => object.kind))];
    shared.set(likeness, { ...line, text: `${line.text}, in ${count(names.length, "object")} (${some(kinds)})` });
  }
  return shared;
}

function objectLine(alike: readonly ObjectDiff[], everywhere: string | undefined): Line[] {
  const [first] = alike;
  if (!first) return [];
  const { reason, isCertain, holdsData, action, fields, definition } = first;
  const places = placesOf(alike);
  const notes = [
    holdsData && (action === "delete" || action === "replace") && "it holds data",
    reason,
    !isCertain && "perhaps",
  ].filter(Boolean);
  const more = fields.length - MOST_FIELDS;
  return [
    {
      text: `${nameOf(first)}${places === everywhere ? "" : ` in ${places}`}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`,
      location: fields.length > 0 ? undefined : first.location,
      details: [
        ...(definition ? definitionLines(definition) : []),
        ...fields.slice(0, MOST_FIELDS).map((field) => fieldLine(field)),
        ...(more > 0 ? [{ text: `and ${count(more, "more field")}, which --format json lists` }] : []),
      ],
    },
  ];
}

function gravityOf({ holdsData, kind, action }: ObjectDiff): number {
  if (action === "add") return RESTRICTING.test(kind) ? 0 : 1;
  return action === "update" ? Number(kind !== "Helm release") : Number(!holdsData);
}

/** The sections that have any lines. `place` is the root with its environments, if all changes are in one. */
export function outlineOf(changes: readonly ObjectDiff[]): {
  sections: Section[];
  place: string | undefined;
  tally: string;
} {
  const place = new Set(changes.map(({ root }) => root)).size === 1 ? placesOf(changes) : undefined;
  const shared = sharedFields(changes.filter(({ action }) => action === "update" || action === "replace"));
  const own = changes.flatMap((object) => {
    const fields = object.fields.filter((field) => !shared.has(likenessOf(field)));
    const isAllShared =
      object.action === "update" && fields.length === 0 && object.fields.length > 0 && !object.definition;
    return isAllShared ? [] : { ...object, fields };
  });
  const sections = SECTIONS.map(({ action, title, sign }) => {
    const ordered = own.filter((object) => object.action === action).sort((a, b) => gravityOf(a) - gravityOf(b));
    const alike = groupBy(ordered, (object) =>
      JSON.stringify([
        nameOf(object),
        object.reason,
        object.isCertain,
        object.fields.map((field) => field.path + likenessOf(field)),
        object.definition,
      ]),
    );
    return { title, sign, lines: [...alike.values()].flatMap((objects) => objectLine(objects, place)) };
  });
  const counts = SECTIONS.map(({ action, word }) => ({
    word,
    number: new Set(changes.flatMap((object) => (object.action === action ? object.root + nameOf(object) : []))).size,
  }));
  return {
    sections: [...sections, { title: "Changed in many objects", sign: "~", lines: [...shared.values()] }].filter(
      ({ lines }) => lines.length > 0,
    ),
    place,
    tally: counts.flatMap(({ word, number }) => (number > 0 ? `${number} ${word}` : [])).join(", "),
  };
}
