/** To the parsers of Terraform, Helm and kubectl, a lone CR and U+0085 end a line too. Every offset stays as it is. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r(?!\n)|\u0085/g, "\n");
}
