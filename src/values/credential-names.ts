/** The last words of a key whose value is a credential, or holds some. */
const CREDENTIAL_WORDS = [
  "(pass(word|wd|phrase)|secret|token|credential|htpasswd|dockerconfigjson|apikey)s?",
  "(^|-)(pass|pwd|pw|psk|creds|dsn|sig|signature|salt)",
  "(api|app|access|secret|private|priv|client|licen[cs]e|encryption|signing|master|account|auth|ssh|tls)-?keys?",
  "(shared|admin|session|fernet|jwt|hmac|routing|service|integration|storage|primary|secondary)-?keys?",
  "connection-?strings?|webhook-url|slack-(api-)?url|authorization|kube-?config|string-data",
  "secrets?-(data|envs?|vars|variables|files|values|config)",
];
/** They may be followed by the form that the value has, as in `password_base64`. */
const CREDENTIAL = new RegExp(
  `(${CREDENTIAL_WORDS.join("|")})(-?(base64|b64|hash|value|data|pem|json|base|wo|\\d{1,3})){0,2}$`,
);
/** These name a Secret, or switch something on. */
const NO_CREDENTIAL =
  /(^|-)(existing|pull|use|create|enable|automount|generate)-|(^|-)(tls|ssl|ca|cert|certificate|proxy|external|sealed)-secrets?$|^(by|com)pass$|(proxy|fastcgi|grpc|uwsgi)-pass$|\.io\/|ssh-public/;
/** Beside or under a credential, these say where it is kept or what it is like. */
const DESCRIPTIVE =
  /(^|-)(names?|namespace|refs?|from|paths?|mode|type|kind|labels|annotations|items|audience|seconds|interval|enabled|create|optional|description|properties|required|format|algorithm|encoding|size|policy)$|(^|-)existing-/;

/** `adminPassword`, `ADMIN_PASSWORD` and `admin.password` are all `admin-password`. */
function wordsOf(key: string): string {
  return key
    .replace(/([a-z\d])([A-Z])/g, "$1-$2")
    .replace(/\[\d+\]/g, "")
    .toLowerCase()
    .replace(/(?!\.io\/)[\s_.\\]+/g, "-");
}

export type KeyRole = "credential" | "descriptive" | "other";

const roles = new Map<string, KeyRole>();
const LONGEST_KEY = 200;
const MOST_REMEMBERED = 20_000;

/** What a key, an argument or a variable's name says of its value. */
export function roleOfKey(key: string): KeyRole {
  let role = roles.get(key);
  if (role === undefined) {
    const words = wordsOf(key.slice(-LONGEST_KEY));
    role =
      CREDENTIAL.test(words) && !NO_CREDENTIAL.test(words)
        ? "credential"
        : DESCRIPTIVE.test(words)
          ? "descriptive"
          : "other";
    if (roles.size >= MOST_REMEMBERED) roles.clear();
    roles.set(key, role);
  }
  return role;
}

/** Whether the value of a key is hidden, given whether the map around it is. */
export function isHiddenUnder(key: string, isOuterHidden: boolean): boolean {
  const role = roleOfKey(key);
  return role === "credential" || (isOuterHidden && role !== "descriptive");
}

/** The same for a path of keys in one text, as in Helm's `set`, or the name of an environment variable. */
export function namesCredential(path: string): boolean {
  return (
    roleOfKey(path) === "credential" || path.split(/(?<!\\)\./).reduce((outer, key) => isHiddenUnder(key, outer), false)
  );
}

/** `key` or `secretKey` beside a name says which key of a Secret is meant. */
export function isKeyOfReference(key: string, hasSibling: (name: string) => boolean): boolean {
  return /^(secret)?key$/i.test(key) && ["name", "secretName", "remoteRef"].some(hasSibling);
}

/** A value that switches something, is left empty, or is a shell's variable or command, hides nothing. */
export function isBlank(text: string): boolean {
  return (
    /^(true|false|null|~|\{\s*\}|\[\s*\]|""|''|)$/i.test(text.trim()) ||
    /^["']?\$\$?(\([^]*|[A-Z_]+["']?)$/.test(text.trim())
  );
}
