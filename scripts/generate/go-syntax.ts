import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/go";

export interface Code {
  readonly node: SyntaxNode;
  readonly text: string;
}

const PUNCTUATION = /^([^\w⚠]+|⚠|\w*Comment|func|if|else|for|range|return|var)$/;

export function partsOf({ node, text }: Code): Code[] {
  const parts: Code[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling)
    if (!PUNCTUATION.test(child.name)) parts.push({ node: child, text });
  return parts;
}

export function sourceOf({ node, text }: Code): string {
  return text.slice(node.from, node.to);
}

export function named(code: Code, name: string): Code[] {
  return partsOf(code).filter(({ node }) => node.name === name);
}

export function parseGo(text: string): Code {
  return { node: parser.parse(text).topNode, text };
}

/** The nodes of a name, at any depth. */
export function allNamed(code: Code, name: string): Code[] {
  return partsOf(code).flatMap((part) => [...(part.node.name === name ? [part] : []), ...allNamed(part, name)]);
}
