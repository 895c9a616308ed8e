import * as constants from "./generated/constants.js";

/** A call that Tuff refused. It has changed nothing. */
export class TuffError extends Error {
  override readonly name = "TuffError";

  /** `status` is one of the ERROR_ constants. */
  constructor(
    message: string,
    readonly status: number = constants.ERROR_MEMORY,
  ) {
    super(message);
  }
}
