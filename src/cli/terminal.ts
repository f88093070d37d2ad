/** Where a command prints. Results go to `out`, everything else to `err`. */
export interface Terminal {
  readonly cwd: string;
  /** The script that was started, for other threads to run. */
  readonly program?: string;
  readonly out: (text: string) => void;
  readonly err: (text: string) => void;
  /** Whether `out` should have colours. */
  readonly colour: boolean;
  /** Whether `err` is a screen, where text can be written over. */
  readonly isInteractive: boolean;
}

export const EXIT = { clean: 0, findings: 1, incomplete: 2 } as const;

/** The first argument of the program where it runs as one of its own threads. */
export const AS_THREAD = "--as-a-thread-of-tfkubelint";
