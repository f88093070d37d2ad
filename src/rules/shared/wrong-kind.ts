import { apiVersionsOfKind, builtInKind, builtInKindsIn } from "../../kubernetes/api/kinds.js";
import { type Field, nearest, type Report, slipOf, type Versions } from "../api.js";
import { replaceLiteral } from "./field-edits.js";

/** A kind of Kubernetes' own under an apiVersion of Kubernetes' own that never had it, such as a Deployment of `v1`. */
function meantVersion(apiVersion: string, kind: string, versions: Versions): string | undefined {
  const served = apiVersionsOfKind(kind).filter((version) => !builtInKind(version, kind)?.removed);
  // An alpha or beta version may be newer than our data.
  if (!/(^|\/)v1$/.test(apiVersion)) return undefined;
  // So may the stable version of a kind that we know only as alpha or beta.
  if (versions.mayBeNewerThanData && !served.some((version) => /v\d+$/.test(version))) return undefined;
  return nearest(apiVersion, served) ?? served.sort((a, b) => a.length - b.length)[0];
}

/** A kind that is like no known one may be newer than our data. */
function meantKind(apiVersion: string, kind: string): string | undefined {
  const known = apiVersionsOfKind(kind).length > 0 ? [] : builtInKindsIn(apiVersion);
  return slipOf(kind, known) ?? known.find((one) => `${one.toLowerCase()}s` === kind.toLowerCase());
}

/** For an apiVersion of a group that Kubernetes itself serves. */
export function wrongKind(apiVersion: Field, kind: Field, versions: Versions): Report | undefined {
  if (!apiVersion.text || !kind.text || builtInKind(apiVersion.text, kind.text)) return undefined;
  const message = `${apiVersion.text} has no kind ${kind.text}`;
  const version = meantVersion(apiVersion.text, kind.text, versions);
  if (version) return { at: apiVersion, because: [kind], message, help: `use ${apiVersion.name} ${version}` };
  const meant = meantKind(apiVersion.text, kind.text);
  if (!meant) return undefined;
  const fix = replaceLiteral(kind, meant, { title: `Write ${meant}`, safe: false });
  return { at: kind, because: [apiVersion], message, help: `write ${meant}`, fix };
}
