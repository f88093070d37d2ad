import { rememberedByText } from "../support/memo.js";

/** The last words of a key whose value is a credential, or holds some. */
const CREDENTIAL_WORDS = [
  "(pass(word|wd|phrase)|secret|token|credential|htpasswd|dockerconfigjson|apikey)s?",
  "(password|token|api-?key)-(prod(uction)?|stag(e|ing)|dev|test|qa|ro|rw|old|new|admin|root)",
  "(^|-)(pass|pwd|pw|psk|pat|creds|dsn|sig|signature|salt)",
  "(db|require|admin|root|user|bind|store|key)(pass|pw)|masterauth|basic-?auth|erlang-cookie|gossip-key",
  "(api|app|access|secret|private|priv|client|licen[cs]e|encryption|signing|master|account|auth|ssh|tls)-?keys?",
  "(shared|admin|session|fernet|jwt|hmac|routing|service|integration|storage|primary|secondary)-?keys?",
  "connection-?strings?|webhook-url|slack-(api-)?url|authorization|kube-?config|string-data",
  "secrets?-(data|envs?|vars|variables|files|values|config)",
];
/** They may be followed by the form that the value has, as in `password_base64`. */
const CREDENTIAL = new RegExp(
  `(${CREDENTIAL_WORDS.join("|")})(-?(base64|b64|hash|value|data|pem|json|base|wo|\\d{1,3})){0,2}$`,
);
/** Each of the words above and below that can name a credential holds one of these. Searching for them is far quicker. */
export const CREDENTIAL_STEMS: string = [
  "pass|pw|secret|token|cred|key|auth|psk|dsn|sig|salt|cookie|connection|webhook|slack|dockerconfig",
  String.raw`pat(?!h\b|tern|ch)|kube[\s_.\\-]*config|string[\s_.\\-]*data`,
].join("|");
const STEM = new RegExp(CREDENTIAL_STEMS, "i");
/** These name a Secret, or switch something on. */
const NO_CREDENTIAL =
  /(^|-)(existing|use|automount)-|(^|-)(pull|create|enable|generate)-(.*-)?secrets?$|(^|-)(tls|ssl|ca|cert|certificate|proxy|external|sealed)-secrets?$|^(by|com)pass$|(proxy|fastcgi|grpc|uwsgi)-pass$|\.io\/|ssh-public/;
/** An environment variable such as `STRIPE_KEY`. In other spellings, most keys that end so are those of a map. */
const KEY_VARIABLE = /^(?!.*(PUBLIC|PUB|LABEL|ANNOTATION|TAG|TOPOLOGY|CACHE|PARTITION|SORT)_KEY$)[A-Z\d_]+_KEY$/;
/** These hold a credential in one chart or provider, and a name or a mode in another. */
const AMBIGUOUS = /(^|-)(proxy-secret|secret-id|auth)$/;
/** A long run of hexadecimal digits, a UUID, or a word with capitals, small letters and digits. */
const GENERATED = /^[\da-f-]{24,}$|^(?!arn:)(?=.*[A-Z])(?=.*[a-z])(?=.*\d)\S{8,}$/;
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

const LONGEST_KEY = 200;

/** The same keys come again and again. */
function remembered(test: (key: string) => boolean): (key: string) => boolean {
  return rememberedByText((key) => test(key.slice(-LONGEST_KEY)));
}

/** False for most keys: nothing in this file takes such a key for that of a credential. */
export const mayNameCredential: (key: string) => boolean = remembered((key) => STEM.test(key));

/** Whether a key, an argument or a variable's name says that its value is a credential. */
export const isCredentialKey: (key: string) => boolean = remembered((key) => {
  if (!STEM.test(key)) return false;
  const words = wordsOf(key);
  return (CREDENTIAL.test(words) || KEY_VARIABLE.test(key)) && !NO_CREDENTIAL.test(words);
});

export const isDescriptiveKey: (key: string) => boolean = remembered(
  (key) => !isCredentialKey(key) && DESCRIPTIVE.test(wordsOf(key)),
);

/** Whether a key leaves it to its value to show that it is a credential, and the value does. */
export function isCredentialByValue(key: string, text: string): boolean {
  return text !== "" && isAmbiguousKey(key) && GENERATED.test(text.slice(0, LONGEST_KEY));
}

export function isAmbiguousKey(key: string): boolean {
  if (!mayNameCredential(key) || !/(secret|id|auth)$/i.test(key)) return false;
  const words = wordsOf(key.slice(-LONGEST_KEY));
  return AMBIGUOUS.test(words) && !words.includes(".io/");
}

/** Whether the value of a key is hidden, given whether the map around it is. */
export function isHiddenUnder(key: string, isOuterHidden: boolean): boolean {
  return isCredentialKey(key) || (isOuterHidden && !isDescriptiveKey(key));
}

/** The same for a path of keys in one text, as in Helm's `set`, or the name of an environment variable. */
export function namesCredential(path: string): boolean {
  if (path.length <= LONGEST_KEY && !mayNameCredential(path)) return false;
  return isCredentialKey(path) || path.split(/(?<!\\)\./).reduce((outer, key) => isHiddenUnder(key, outer), false);
}

/** An option such as `--password`, whose value is the next word of the command. `--kubeconfig` takes a path. */
export function isCredentialOption(word: string): boolean {
  return word.startsWith("--") && /^--[\w.-]+$/.test(word) && word !== "--kubeconfig" && isCredentialKey(word);
}

/**
 * The entries of `set` that give a credential which another entry names: `env[0].value` beside `env[0].name`.
 * `read` gives the text of a member, or "" if it has none.
 */
export function namedByOthers<T>(settings: readonly T[], read: (setting: T, member: "name" | "value") => string): T[] {
  const paths = new Set(
    settings
      .filter((setting) => read(setting, "name").endsWith("].name") && namesCredential(read(setting, "value")))
      .map((setting) => read(setting, "name").replace(/name$/, "value")),
  );
  return paths.size === 0 ? [] : settings.filter((setting) => paths.has(read(setting, "name")));
}

/** The members that may name the `value` beside them, as in an environment variable or an entry of `set`. */
export const NAMING_KEYS = ["name", "key"];

/** `key` or `secretKey` beside a name says which key of a Secret is meant, unless it is one half of an S3 login. */
export function isKeyOfReference(key: string, hasSibling: (name: string) => boolean): boolean {
  return (
    mayNameCredential(key) &&
    /^(secret)?key$/i.test(key) &&
    ["name", "secretName", "remoteRef"].some(hasSibling) &&
    !hasSibling("accessKey")
  );
}

/** A value that switches something, is left empty, or is a shell's variable or command, hides nothing. */
export function isBlank(text: string): boolean {
  return (
    /^(true|false|null|~|\{\s*\}|\[\s*\]|""|''|)$/i.test(text.trim()) ||
    /^["']?\$\$?(\([^]*|[A-Z_]+["']?)$/.test(text.trim())
  );
}
