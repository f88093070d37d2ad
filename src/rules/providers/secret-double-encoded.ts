import { base64Layers, isEncodedText } from "../../kubernetes/connection/encodings.js";
import { originOf } from "../../values/value.js";
import { addressOf, defineTerraformRule, expressionAt, type Field, type RuleFix, textOf, someNode } from "../api.js";
import { ownExpression } from "../shared/field-edits.js";
import { isBasicCredentials } from "./basic-credentials.js";

const ENCODERS = new Set(["base64encode", "filebase64"]);
const GENERATORS = /^(core::)?(sha\d+|uuid)$/;
/** Keys whose reader is known to want the plain text. */
const READ_AS_TEXT = /^(tls\.(crt|key)|ca\.crt|\.docker(configjson|cfg)|ssh-privatekey)$/;
/** Keys that say that their reader decodes them. */
const READ_AS_BASE64 = /b(ase)?[-_]?64|encoded|(ca|cert(ificate)?|key|authority)[-_]?data$/i;

/** Random bytes are encoded to make them printable, and the result is the secret. */
function isGenerated(field: Field): boolean {
  return someNode(expressionAt(originOf(field.value).at), (node) =>
    node.kind === "call"
      ? GENERATORS.test(node.name)
      : node.kind === "reference" && addressOf(node).address.startsWith("random_"),
  );
}

function withoutEncoding(field: Field): RuleFix | undefined {
  const call = expressionAt(field.value.at);
  const [argument] = call?.kind === "call" && ENCODERS.has(call.name) ? call.args : [];
  if (call?.kind !== "call" || !argument || textOf(argument).includes("\n")) return undefined;
  if (!ownExpression(field)) return undefined;
  // Reports show the text of edits, so the argument is left where it stands.
  const { file, start, end } = call;
  const edits =
    call.name === "filebase64"
      ? [{ range: { file, start, end: start + call.name.length }, text: "file" }]
      : [
          { range: { file, start, end: argument.start }, text: "" },
          { range: { file, start: argument.end, end }, text: "" },
        ];
  return { title: "Leave the encoding to the provider", safe: false, edits };
}

export default defineTerraformRule({
  id: "secret-double-encoded",
  summary: "The provider encodes the data of a typed Secret itself, so base64encode there encodes it twice",
  level: "warning",
  fixable: true,
  check({ cluster, report }) {
    for (const secret of cluster.objects("Secret")) {
      // A typed Secret's `data` is the API's `stringData`.
      const plain = secret.get("stringData");
      for (const [key, field] of plain.entries()) {
        const encoder = field.value.call?.name ?? "";
        if (READ_AS_BASE64.test(key) || isGenerated(field)) continue;
        const isEncoded = isEncodedText(field.text ?? "") || base64Layers(field.value) === 1;
        if (!ENCODERS.has(encoder) && (!isEncoded || secret.origin.template)) continue;
        if (!READ_AS_TEXT.test(key) && isBasicCredentials(cluster, secret, key, field)) continue;
        report({
          at: field,
          level: READ_AS_TEXT.test(key) ? "error" : "warning",
          message: `${field.quotedName} of ${secret} is encoded twice, so a pod reads it as base64 text`,
          label: `${secret.spell(plain)} takes plain text`,
          help: `${ENCODERS.has(encoder) ? `drop ${encoder}` : "write the plain text, as with base64decode"}, or move the key to ${secret.spell(secret.get("data"))}; if its reader does expect base64, suppress this`,
          fix: withoutEncoding(field),
        });
      }
    }
  },
});
