let segmenter: Intl.Segmenter | undefined;

/** Terraform counts characters as a reader sees them. */
export function graphemes(text: string): string[] {
  if (!/[^\t\n -~]/.test(text)) return text.split("");
  segmenter ??= new Intl.Segmenter();
  // The segmenter takes quadratic time on one long string. No character continues from one ASCII letter to the next.
  const stretches = text.split(/(?<=[\n -~])(?=[ -~])/);
  const found: string[] = [];
  for (const stretch of stretches) {
    if (stretch.length === 1) found.push(stretch);
    else for (const { segment } of segmenter.segment(stretch)) found.push(segment);
  }
  return found;
}
