import { matchesPattern } from "../../values/patterns.js";

const TOKEN = /\*\*\/|\*+|\[[^\]]+\]|\\?./gs;

/**
 * Tests paths against one of Argo CD's patterns. In some of its settings `*` matches a slash too. Glob libraries backtrack,
 * so that a pattern with many stars never ends; RE2 does not.
 */
export function globMatcher(glob: string, starTakesSlash: boolean): (name: string) => boolean {
  const one = starTakesSlash ? "." : "[^/]";
  let depth = 0;
  const pattern = glob.replace(/^\.\//, "").replace(TOKEN, (token) => {
    if (token === "**/") return "(?:.*/)?";
    if (token.startsWith("*")) return token === "*" ? `${one}*` : ".*";
    if (token === "?") return one;
    if (/^\[.+\]$/s.test(token)) return token.replace(/^\[!/, "[^");
    if (token === "{" || (depth > 0 && token === "}")) {
      depth += token === "{" ? 1 : -1;
      return token === "{" ? "(?:" : ")";
    }
    return token === "," && depth > 0 ? "|" : token.slice(-1).replace(/[$()*+.?[\\\]^{|}]/, "\\$&");
  });
  return (name) => matchesPattern(`^(?:${pattern})$`, name) === true;
}
