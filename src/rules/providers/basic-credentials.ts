import { type Cluster, type Field, type KubeObject, pattern, podsOf } from "../api.js";

// HTTP Basic authentication sends "user:password" in base64, so a Secret may well hold it in that form.

const NAMES_THE_HEADER = /(basic([-_.]?(auth|credentials))?([-_.]?(token|header))?|authorization)$/i;
/** These hold lines of user and hash, which their readers want as they are. */
const HTPASSWD_KEYS = /^(auth|users)$|htpasswd/i;
/** Neither a URL, nor a host with its port, nor a line of htpasswd. */
const USER_AND_PASSWORD = /^[^\s:{"]+:(?!\/\/|\d+$|\$|\{SHA\})\S+$/;

function plainText({ value, text = "" }: Field): string {
  const [argument] = value.call?.name === "base64encode" ? value.call.args : [];
  return argument ? pattern(argument) : Buffer.from(text, "base64").toString();
}

/** A container puts a variable with this key's value straight after "Basic ". */
function isPutInHeader(cluster: Cluster, secret: KubeObject, key: string): boolean {
  const takesKey = (variable: Field): boolean => {
    const source = variable.get("valueFrom", "secretKeyRef");
    return source.get("key").text === key && source.get("name").compare(secret.name) !== "different";
  };
  return [...podsOf(cluster)]
    .flatMap(({ containers }) => containers)
    .some((container) => {
      const variables = container.get("env").items();
      const names = variables.filter(takesKey).map((variable) => variable.get("name").text);
      const texts = [
        ...variables.map((variable) => variable.get("value")),
        ...["command", "args"].flatMap((name) => container.get(name).items()),
      ];
      return texts.some(({ value }) =>
        [...pattern(value).matchAll(/Basic(?: |%20)\$[({]?(\w+)/g)].some(([, name]) => names.includes(name)),
      );
    });
}

/** Whether an encoded value of a Secret is meant for an Authorization header. */
export function isBasicCredentials(cluster: Cluster, secret: KubeObject, key: string, value: Field): boolean {
  return (
    NAMES_THE_HEADER.test(key) ||
    (!HTPASSWD_KEYS.test(key) && USER_AND_PASSWORD.test(plainText(value))) ||
    isPutInHeader(cluster, secret, key)
  );
}
