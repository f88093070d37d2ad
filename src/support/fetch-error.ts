/** One line on why a download failed. With `isProgramMissing`, every other download of its kind would fail too. */
export class FetchError extends Error {
  constructor(
    message: string,
    readonly isProgramMissing = false,
  ) {
    super(message);
  }
}

/** It is past a limit, so the server is not asked anything more. */
export class FetchLimitError extends FetchError {}
