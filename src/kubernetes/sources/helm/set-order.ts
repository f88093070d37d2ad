import { groupBy } from "../../../support/group-by.js";
import type { HelmRelease, HelmSetting } from "./helm-release.js";

/** Two entries that write to the same value, in an argument whose order the provider does not keep. */
export interface SettingClash {
  readonly first: HelmSetting;
  readonly second: HelmSetting;
}

/** For `a.b[0].c`: `a`, `a.b`, `a.b[0]` and itself. */
function namesAround(name: string): string[] {
  return [...[...name.matchAll(/(?<!\\)[.[]/g)].map(({ index }) => name.slice(0, index)), name];
}

function areAlike(a: HelmSetting, b: HelmSetting): boolean {
  const type = ({ entry }: HelmSetting): string | undefined => entry.get("type").or("auto").text;
  return a.name.text === b.name.text && a.value.compare(b.value) === "same" && type(a) === type(b);
}

function clashesAmong(settings: readonly HelmSetting[]): SettingClash[] {
  const byName = groupBy(settings, ({ name }) => name.text);
  const places = new Map(settings.map((setting, index) => [setting, index]));
  const isBefore = (a: HelmSetting, b: HelmSetting): boolean => (places.get(a) ?? 0) < (places.get(b) ?? 0);
  return settings.flatMap((setting) => {
    const { text } = setting.name;
    const other = (text === undefined ? [] : namesAround(text))
      .flatMap((name) => byName.get(name) ?? [])
      .find((one) => (one.name.text !== text || isBefore(one, setting)) && !areAlike(one, setting));
    if (!other) return [];
    return isBefore(other, setting) ? { first: other, second: setting } : { first: setting, second: other };
  });
}

/** `set` and `set_sensitive` are sets in provider 2, and in every `helm_template`. */
export function settingClashes(release: HelmRelease): SettingClash[] {
  const { settings, instance } = release;
  const clashes = (["set", "set_sensitive"] as const).flatMap((argument) =>
    clashesAmong(settings.filter((setting) => setting.argument === argument)),
  );
  return clashes.length > 0 && (instance.resource.mode === "data" || release.isForProvider2) ? clashes : [];
}
