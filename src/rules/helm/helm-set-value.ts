import { isBrokenLiteral } from "../../helm/values/overrides.js";
import type { HelmSetting } from "../../kubernetes/sources/helm/helm-release.js";
import type { SettingClash } from "../../kubernetes/sources/helm/set-order.js";
import {
  coexist,
  defineTerraformRule,
  type Field,
  fieldIn,
  type HelmRelease,
  HOLE,
  ownerOf,
  pattern,
  placeOf,
  type Report,
  type RuleFix,
  type TerraformCluster,
  textOf,
  wrongValue,
} from "../api.js";
import { ownExpression } from "../shared/field-edits.js";

/** A chart value that holds annotations or labels, and the rest of the name after it. */
const IN_TEXT_MAP = /(?:^|\.)\w*(?:[aA]nnotations|[lL]abels|[nN]odeSelector)\.(.+)$/;
/** Under such a name, a chart has options for its labels, and not the labels themselves. */
const SWITCH = /^(enabled?|create)$/;
/** What `random_password` draws from, unless `override_special` is set. */
const SPECIAL_CHARACTERS = "!@#$%&*()-_=+[]{}<>:?";
const RETYPED = /^(true|false|0|-?[1-9]\d*)$/i;

/** Escapes a character where Helm would split, in a quoted literal that has no escapes or interpolations yet. */
function escaping(field: Field, part: string, character: string, safe: boolean): RuleFix | undefined {
  const { text } = field;
  const literal = ownExpression(field);
  if (text === undefined || !literal || textOf(literal) !== `"${text}"`) return undefined;
  // Reports show the text of edits, and the value may be a secret: so these only insert.
  const offset = literal.end - 1 - part.length;
  const edits = part
    .split("")
    .flatMap((found, index) => (found === character ? [offset + index] : []))
    .map((start) => ({ range: { file: literal.file, start, end: start }, text: "\\\\" }));
  return { title: `Escape each "${character}"`, safe, edits };
}

/** Braces make a list on purpose, as in `{a,b}`. In a template or before more text, they were meant as text. */
function textInBraces(
  { name, value, entry }: Pick<HelmSetting, "name" | "value" | "entry">,
  text: string,
): Report | undefined {
  const bare = text.replace(/\\./gs, "_");
  const rest = bare.slice(bare.indexOf("}") + 1);
  const isList = bare.includes("}") ? !bare.startsWith("{{") && /^(,|$)/.test(rest) : bare.includes(HOLE);
  if (isList || rest.startsWith(HOLE)) return undefined;
  return {
    at: value,
    because: [entry.get("type")],
    message: `Helm reads the value of ${name} as a list, because it starts with "{", and fails on the rest`,
    help: 'write the first brace as "\\\\{", or pass it in values = [yamlencode({ … })]',
  };
}

/** The provider joins the items with commas, between braces. */
function splitItem({ name }: HelmSetting, item: Field): Report | undefined {
  const text = pattern(item.value);
  const character = /[,}]/.exec(text.replace(/\\./gs, "_"))?.[0];
  if (!character) return undefined;
  const isCut = text.replace(/\\./gs, "_").includes("}");
  return {
    at: item,
    level: isCut ? "error" : "warning",
    message: isCut
      ? `Helm ends the list ${name} at the "}" in this item, and fails on the rest`
      : `Helm cuts this item of ${name} at each comma, so the chart gets several items`,
    help: `write each ${isCut ? 'comma and closing brace as "\\\\," and "\\\\}"' : 'comma as "\\\\,"'}, or pass the list in values = [yamlencode({ … })]`,
    fix: isCut ? undefined : escaping(item, text, ",", false),
  };
}

/** The characters of a generated password that Helm's parser acts on. A brace counts only at the start. */
function riskyPassword(cluster: TerraformCluster, { name, value }: HelmSetting): Report | undefined {
  const parts = value.value.kind === "unknown" ? (value.value.parts ?? [value.value]) : [];
  for (const [index, { read }] of parts.entries()) {
    const generator = read?.path.join() === "result" ? cluster.configuration.instanceAt(read.address) : undefined;
    if (!generator || !/^random_(password|string)$/.test(generator.resource.type)) continue;
    const [special, own] = [fieldIn(generator).get("special").or("true"), fieldIn(generator).get("override_special")];
    const characters = special.text === "true" ? (own.or(SPECIAL_CHARACTERS).text ?? "") : "";
    const risky = [...(index === 0 ? ",\\{" : ",\\")].filter((character) => characters.includes(character));
    if (risky.length === 0) continue;
    const isRare = risky.join() === "{";
    return {
      at: value,
      because: [special, own],
      level: isRare ? "note" : "warning",
      message: isRare
        ? `${generator.resource.address} may start with "{", and Helm then reads the value of ${name} as a list`
        : `${generator.resource.address} may hold ${risky.map((character) => `"${character}"`).join(" or ")}, and Helm then changes the value of ${name} or fails on it`,
      related: [
        { at: own.isWritten ? { range: own.range } : placeOf(ownerOf(generator)), label: "its special characters" },
      ],
      help: "leave such characters out with override_special, or pass it in values = [sensitive(yamlencode({ … }))]",
    };
  }
  return undefined;
}

function splitValue({ name, value, entry }: HelmSetting): Report | undefined {
  const text = pattern(value.value);
  const because = [entry.get("type")];
  if (
    /^\{\s*".*":/s.test(text.replace(/\\./gs, "")) ||
    (value.value.call?.name === "jsonencode" && text.startsWith("{"))
  ) {
    return {
      at: value,
      because,
      message: `Helm does not read the value of ${name} as JSON: it takes what is in braces as a list`,
      help: "pass it in values = [yamlencode({ … })]",
    };
  }
  if (text.startsWith("{")) return textInBraces({ name, value, entry }, text);
  const [, ...pieces] = text.replace(/\\./gs, "_").replace(/,$/, "").split(",");
  if (pieces.length === 0) return undefined;
  const fails = pieces.some((piece) => !piece.includes("=") && !piece.includes(HOLE));
  return {
    at: value,
    because,
    level: fails ? "error" : "warning",
    message: `Helm cuts the value of ${name} at its first comma, and ${fails ? "fails on the rest" : "reads the rest as other settings"}`,
    help: 'write each comma as "\\\\,", or pass it in values = [yamlencode({ … })]',
    fix: escaping(value, text, ",", fails),
  };
}

function splitName({ name }: HelmSetting): Report | undefined {
  const key = IN_TEXT_MAP.exec(name.text ?? "")?.[1];
  // Only the domain of a key comes before a slash, so a bare dot there is no step into a map.
  // Someone who escapes some dots means the others as steps, as in podLabels.operator.example\.com/team.
  if (!key || !/^[^/\\]*\.[^/\\]*\//.test(key)) return undefined;
  return {
    at: name,
    message: `Helm splits ${name} at every dot, so it sets a nested map and not one key`,
    help: 'write each dot of the key as "\\\\."',
    fix: escaping(name, key, ".", false),
  };
}

/** Whether an object shows a value without quotes among its annotations or labels. */
function showsUnquoted(field: Field, value: Field): boolean {
  const isUnquoted = field.value.kind === "bool" || field.value.kind === "number";
  if (isUnquoted) return field.range === value.range && IN_TEXT_MAP.test(`${field.parent?.name}.key`);
  return [...field.items(), ...field.entries().map(([, member]) => member)].some((member) =>
    showsUnquoted(member, value),
  );
}

function retypedValue(
  cluster: TerraformCluster,
  { chart, instance }: HelmRelease,
  { name, value, entry }: HelmSetting,
): Report | undefined {
  const type = entry.get("type");
  const key = IN_TEXT_MAP.exec(name.text ?? "")?.[1];
  const isRetyped =
    key !== undefined && !SWITCH.test(key) && RETYPED.test(value.text ?? "") && type.or("auto").text === "auto";
  if (!isRetyped) return undefined;
  // The chart may quote it again.
  const isShown = cluster.objectsOf(instance).some(({ root }) => showsUnquoted(root, value));
  if (!isShown && chart?.isSeenInFull) return undefined;
  return {
    at: value,
    because: [name, type],
    level: "note",
    message: `Helm passes the value of ${name} as a ${/\d/.test(value.text ?? "") ? "number" : "boolean"}, which an annotation or label cannot be`,
    help: 'add type = "string"',
  };
}

function brokenLiteral({ name, value, entry }: HelmSetting): Report | undefined {
  if (!isBrokenLiteral(name.value, value.value)) return undefined;
  return {
    at: value,
    because: [name, entry.get("type")],
    message: `with type = "literal" the provider reads the value of ${name} as YAML, and fails as it is not valid`,
    help: "wrap the value in jsonencode(), which gives it the quotes that YAML needs",
  };
}

function unorderedClash({ instance }: HelmRelease, { first, second }: SettingClash): Report | undefined {
  const isSameName = first.name.text === second.name.text;
  if (!coexist(first.entry, second.entry) || (isSameName && first.value.compare(second.value) !== "different"))
    return undefined;
  const who = instance.resource.mode === "data" ? "helm_template" : "Helm provider 2";
  const what = isSameName ? `${second.name} is set twice` : `${second.name} and ${first.name} write to the same value`;
  return {
    at: second.name,
    because: [first.name, first.value, second.value],
    level: "warning",
    message: `${what}, and ${who} does not keep the order of ${second.argument}, so the later one need not win`,
    related: [{ at: first.name, label: "also set here" }],
    help: "keep one of them, or move the one that should lose into values",
  };
}

export default defineTerraformRule({
  id: "helm-set-value",
  summary: "Helm parses the names and values in set: it splits them at dots and commas, and guesses types",
  level: "error",
  fixable: true,
  exactness: "root cause",
  check({ cluster, report }) {
    for (const release of cluster.allReleases) {
      for (const found of release.clashes.map((clash) => unorderedClash(release, clash))) if (found) report(found);
      for (const setting of release.settings) {
        const type = setting.entry.get("type").or("auto").text;
        const broken = type === "literal" && brokenLiteral(setting);
        if (broken) report(broken);
        if (type !== "auto" && type !== "string") continue;
        const isList = setting.argument === "set_list";
        const splits = isList
          ? setting.value.items().map((item) => splitItem(setting, item))
          : [splitValue(setting), splitName(setting)];
        for (const found of splits) if (found) report({ ...found, mistake: wrongValue(setting.entry) });
        if (isList || splits.some(Boolean)) continue;
        const risk = riskyPassword(cluster, setting) ?? retypedValue(cluster, release, setting);
        if (risk) report(risk);
      }
    }
  },
});
