import { isEncodedText } from "../../kubernetes/connection/encodings.js";
import { isJson } from "../../support/is-json.js";
import { defineRule } from "../api.js";
import { oneOf } from "../shared/wording.js";

/** For each type, groups of keys. A Secret needs one key of every group. */
const REQUIRED_KEYS = new Map([
  ["kubernetes.io/tls", [["tls.crt"], ["tls.key"]]],
  ["kubernetes.io/dockerconfigjson", [[".dockerconfigjson"]]],
  ["kubernetes.io/dockercfg", [[".dockercfg"]]],
  ["kubernetes.io/basic-auth", [["username", "password"]]],
  ["kubernetes.io/ssh-auth", [["ssh-privatekey"]]],
]);
const ACCOUNT_NAME = "kubernetes.io/service-account.name";

export default defineRule({
  id: "secret-required-keys",
  summary: "A Secret of a built-in type must have the keys that the type requires",
  level: "error",
  check({ cluster, report }) {
    for (const secret of cluster.objects("Secret")) {
      const type = secret.get("type");
      const maps = [secret.get("data"), secret.get("stringData")];
      for (const keys of REQUIRED_KEYS.get(type.text ?? "") ?? []) {
        const places = maps.flatMap((map) => keys.map((key) => map.get(key)));
        // A null under the key may be sent as an empty value.
        const isNamed = maps.some(({ value }) => value.kind === "object" && keys.some((key) => value.entries.has(key)));
        if (isNamed || !places.every(({ isAbsent }) => isAbsent)) continue;
        report({
          at: type,
          because: places,
          mistake: { name: keys.join() },
          message: `${secret} is of type ${type}, but has no key ${oneOf(keys.map((key) => `"${key}"`))}`,
          help: 'add the key, or make the type "Opaque"',
        });
      }
      const config = secret.get("stringData", `.${/^kubernetes\.io\/(docker\w+)$/.exec(type.text ?? "")?.[1]}`);
      if (config.text && !isJson(config.text) && !isEncodedText(config.text)) {
        report({
          at: config,
          because: [type],
          message: `${config.quotedName} of ${secret} is not JSON`,
          help: "build it with jsonencode, which also escapes passwords",
        });
      }
      const account = secret.get("metadata", "annotations", ACCOUNT_NAME);
      if (type.text !== "kubernetes.io/service-account-token" || !account.isEmpty) continue;
      report({
        at: type,
        because: [account],
        message: `${secret} is the token of a service account, but does not say of which`,
        help: `add the annotation "${ACCOUNT_NAME}"`,
      });
    }
  },
});
