import type { Overrides, Setting } from "../../../helm/values/overrides.js";
import { copyWith } from "../../../values/copy.js";
import { allMarks, marked, SENSITIVE } from "../../../values/marks.js";
import { unknown, type Value } from "../../../values/value.js";
import type { Field } from "../../model/field.js";
import { placeOfName } from "../../releases/release.js";
import type { HelmRelease, HelmSetting } from "./helm-release.js";

const ANY_SETTING: Setting = { name: { kind: "unknown" }, value: { kind: "unknown" }, type: "unknown" };

/** The value with the marks and conditions of all that holds it, up to the release. */
function detached(field: Field): Value {
  const when = field.when.slice(field.owner.when.length);
  return copyWith(marked(field.value, field.marks), { when: when.length > 0 ? when : undefined });
}

function withoutEmptyItems(items: Value): Value {
  if (items.kind !== "list") return items;
  const kept = items.items.filter((item) => item.kind !== "string" || item.value !== "");
  const dropped = items.items.filter((item) => !kept.includes(item));
  return marked(
    copyWith(items, { items: kept }),
    allMarks(dropped, ({ marks }) => marks),
  );
}

function typeOf({ argument, entry }: HelmSetting): Setting["type"] {
  if (argument === "set_list") return "list";
  const type = entry.get("type").or("auto").text;
  return type === "auto" || type === "string" || type === "literal" ? type : "unknown";
}

function settingOf(setting: HelmSetting, release: HelmRelease): Setting {
  const { argument, entry, name, isSecret } = setting;
  const given = detached(setting.value);
  const value = argument === "set_list" && release.isForProvider2 ? withoutEmptyItems(given) : given;
  const mayLose = release.clashes.some(({ first, second }) => first.entry === entry || second.entry === entry);
  return {
    name: copyWith(detached(name), { at: placeOfName(setting) }),
    value: copyWith(marked(value, isSecret ? SENSITIVE : undefined), { at: setting.value.range }),
    type: mayLose ? "unknown" : typeOf(setting),
  };
}

/** What a release gives its chart, in the provider's order. */
export function overridesOf(release: HelmRelease): Overrides {
  const { root, settings } = release;
  const settingsIn = (argument: HelmSetting["argument"]): Setting[] => [
    ...settings.filter((setting) => setting.argument === argument).map((setting) => settingOf(setting, release)),
    ...(root.get(argument).isComplete ? [] : [ANY_SETTING]),
  ];
  return {
    documents: [...release.documents.map(detached), ...(root.get("values").isComplete ? [] : [unknown()])],
    settings: (["set", "set_list", "set_sensitive"] as const).flatMap(settingsIn),
    // Without a revision, a release leaves them out.
    writeOnly: release.installs && root.get("set_wo_revision").isAbsent ? [] : settingsIn("set_wo"),
  };
}
