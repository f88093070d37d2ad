/** The segmenter takes quadratic time on one long string, so it is given a window at a time. */
const WINDOW = 256;

let segmenter: Intl.Segmenter | undefined;

/** Terraform counts characters as a reader sees them. */
export function graphemes(text: string): string[] {
  if (!/[^\t\n -~]/.test(text)) return text.split("");
  segmenter ??= new Intl.Segmenter();
  const found: string[] = [];
  for (let start = 0, width = WINDOW; start < text.length;) {
    const segments = Array.from(segmenter.segment(text.slice(start, start + width)), ({ segment }) => segment);
    // The window may end within a surrogate pair that belongs to the character before it.
    const whole = start + width < text.length ? segments.slice(0, -2) : segments;
    width = whole.length > 0 ? WINDOW : width * 2;
    for (const segment of whole) {
      found.push(segment);
      start += segment.length;
    }
  }
  return found;
}
