import { isIPv6 } from "node:net";
import { unescape } from "node:querystring";
import { groupBy } from "../../../support/group-by.js";
import { fail } from "../evaluation.js";
import { type CelMap, listOf, mapOf, type Url } from "../values.js";
import { type Overload, overload } from "./overload.js";

// Kubernetes reads URLs as Go does. `new URL` differs: it takes no bare path, and rewrites hosts, ports and paths.

const PARTS = /^(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?]*))?([^?]*)(?:\?(.*))?$/is;
const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const USER = /^[\w.:~!$&'()*+,;=%@-]*$/;
const HOST_NAME = /^([\w.~!$&'()*+,;=:<>"\]-]|\P{ASCII}|%(25|[89a-f][\da-f]))*$/iu;

function isHost(host: string): boolean {
  const [, address] = /^\[(.*)\](?::\d*)?$/.exec(host) ?? [];
  if (address !== undefined) return isIPv6(address.replace(/%25.+/, ""));
  return HOST_NAME.test(host) && /(^[^:]*|:\d*)$/.test(host);
}

/** An absolute URL or an absolute path. In the address of a request, `#` starts no fragment. */
function parseUrl(text: string, isRequest: boolean): Url | undefined {
  const [, address = "", fragment = ""] = (isRequest ? /^(.*)$/s : /^([^#]*)#?(.*)$/s).exec(text) ?? [];
  const [, scheme = "", authority = "", path = "", query = ""] = PARTS.exec(address) ?? [];
  if (/(?=\p{ASCII})\p{Cc}/u.test(address) || BAD_ESCAPE.test(fragment)) return undefined;
  const url: Url = { scheme: scheme.toLowerCase(), user: "", host: "", path: "", query, fragment };
  if (scheme === "" && (isRequest || !/^\/\/(?!\/)/.test(address))) {
    const whole = address.replace(/\?.*/s, "");
    return /^(\/|\*$)/.test(whole) && !BAD_ESCAPE.test(whole) ? { ...url, path: whole } : undefined;
  }
  // As in mailto:someone, which has neither host nor path.
  if (path !== "" && !path.startsWith("/")) return { ...url, user: path };
  const at = authority.lastIndexOf("@");
  const [user, host] = [authority.slice(0, Math.max(0, at)), authority.slice(at + 1)];
  const isValid = USER.test(user) && isHost(host) && !BAD_ESCAPE.test(user) && !BAD_ESCAPE.test(path);
  return isValid ? { ...url, user, host: unescape(host), path } : undefined;
}

export function isUrl(text: string): boolean {
  return parseUrl(text, true) !== undefined;
}

function escapedPath({ path }: Url): string {
  if (/^[\w.~!$&'()*+,;=:@/[\]%-]*$/.test(path)) return path;
  return unescape(path).replace(/[^\w.~$&+,/:;=@-]/gu, (letter) =>
    Buffer.from(letter).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

function queryOf({ query }: Url): CelMap {
  const wellFormed = query.split("&").filter((pair) => !pair.includes(";") && !BAD_ESCAPE.test(pair));
  const pairs = groupBy(new URLSearchParams(`?${wellFormed.join("&")}`), ([key]) => key);
  return mapOf([...pairs].map(([key, group]) => [key, listOf(group.map(([, value]) => value))]));
}

export const URLS: readonly Overload[] = [
  overload("isURL", ["string"], isUrl),
  overload("url", ["string"], (text) => ({
    type: "url",
    value: (isUrl(text) ? parseUrl(text, false) : undefined) ?? fail("a text is no absolute URL or path"),
  })),
  overload(".getScheme", ["url"], ({ value }) => value.scheme),
  overload(".getHost", ["url"], ({ value }) => value.host),
  overload(".getHostname", ["url"], ({ value }) => value.host.replace(/:\d*$/, "").replace(/^\[(.*)\]$/, "$1")),
  overload(".getPort", ["url"], ({ value }) => /:(\d*)$/.exec(value.host)?.[1] ?? ""),
  overload(".getEscapedPath", ["url"], ({ value }) => escapedPath(value)),
  overload(".getQuery", ["url"], ({ value }) => queryOf(value)),
];
