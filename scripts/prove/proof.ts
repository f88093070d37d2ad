/** A claim of the project, checked against real programs. It prints what it does, and gives what did not hold. */
export type Proof = (names: readonly string[]) => Promise<string[]>;
