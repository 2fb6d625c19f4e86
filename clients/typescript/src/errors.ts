import type { components } from "./schema.js";

type FieldError = components["schemas"]["FieldError"];

interface Details {
  code: string;
  status?: number;
  errors?: FieldError[];
  cause?: unknown;
}

/** A call failed. */
export class TidingsError extends Error {
  override readonly name = "TidingsError";
  /** The problem document's code, or `connection_failed`, `timeout` or `unexpected_response`. */
  readonly code: string;
  readonly detail: string;
  /** Undefined if no response came. */
  readonly status?: number;
  readonly errors: FieldError[];
  /** Pass this to the same call to repeat it later without sending twice. */
  idempotencyKey?: string;

  constructor(detail: string, { code, status, errors = [], ...options }: Details) {
    super(`${code}: ${detail}`, options);
    this.code = code;
    this.detail = detail;
    this.status = status;
    this.errors = errors;
  }
}
