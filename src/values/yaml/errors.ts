/** A text that cannot be read. Its message quotes nothing of the text, which may be secret. */
export class YamlFault extends Error {
  constructor(
    problem: string,
    /** Where the parser stopped. */
    readonly offset: number,
    /** Terraform, Helm and kubectl refuse the text too. They use ports of libyaml, which lets some faults pass. */
    readonly isCertain: boolean,
    /** Where the mistake most likely is. */
    readonly start: number = offset,
  ) {
    super(problem);
  }
}
