// Sends a request with fetch, repeats it when that is safe, and turns a failure into an error.

import { TidingsError } from "./errors.js";

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 8_000;
const MAX_RETRY_AFTER_MS = 30_000;

export interface Request {
  method: string;
  /** Relative to the tenant, and escaped. */
  path: string;
  query: Record<string, string>;
  /** Encoded once, because the server compares a repeated body with the first, byte for byte. */
  body?: string;
  idempotencyKey?: string;
  repeatable: boolean;
}

export interface Transport {
  /** Resolves to the response's JSON, if it has a body. Rejects with a TidingsError. */
  send(request: Request): Promise<unknown>;
}

interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

export class HttpTransport implements Transport {
  // A private field, so that logging a client does not show the key.
  readonly #apiKey: string;

  constructor(
    private readonly tenantUrl: string,
    apiKey: string,
    private readonly timeoutMs: number,
    private readonly retries: number,
  ) {
    if (!/^https?:\/\/[^/]/i.test(tenantUrl)) {
      throw new TypeError("The URL must begin with http:// or https:// and a host.");
    }
    // fetch would refuse such a key too, but its error would show the key.
    if (!apiKey || !/^[!-~]+$/.test(apiKey)) {
      throw new TypeError("The API key is empty, or has a space or another invalid character.");
    }
    this.#apiKey = apiKey;
  }

  async send(request: Request): Promise<unknown> {
    for (let attempt = 0; ; attempt++) {
      let reply: Reply | undefined;
      try {
        reply = await this.attempt(request);
        return parse(reply);
      } catch (error) {
        if (!(error instanceof TidingsError)) throw error;
        const wait = msUntilRetry(reply, attempt);
        if (wait === undefined || !request.repeatable || attempt >= this.retries) {
          error.idempotencyKey = request.idempotencyKey;
          throw error;
        }
        await new Promise((resolve) => setTimeout(resolve, wait));
      }
    }
  }

  private async attempt({ method, path, query, body, idempotencyKey }: Request): Promise<Reply> {
    const url = new URL(`${this.tenantUrl}/${path}`.replace(/\/$/, ""));
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    const headers = {
      Authorization: `Bearer ${this.#apiKey}`,
      "Content-Type": "application/json",
      ...(idempotencyKey && { "Idempotency-Key": idempotencyKey }),
    };
    const signal = AbortSignal.timeout(this.timeoutMs);
    try {
      // fetch would follow a redirect of a POST with a GET, which would look like success.
      const response = await fetch(url, { method, headers, body, signal, redirect: "manual" });
      return { status: response.status, headers: response.headers, text: await response.text() };
    } catch (cause) {
      const [code, detail] = signal.aborted
        ? ["timeout", "Tidings did not answer in time."]
        : ["connection_failed", "The connection to Tidings failed."];
      throw new TidingsError(detail, { code, cause });
    }
  }
}

function parse({ status, text }: Reply): unknown {
  if (status === 204) return undefined;
  const body = parseJson(text);
  if (body !== undefined && status >= 200 && status < 300) return body;
  if (body?.code && body.detail) {
    throw new TidingsError(body.detail, { code: body.code, status, errors: body.errors });
  }
  const detail = `The response, with status ${status}, is not from the Tidings API.`;
  throw new TidingsError(detail, { code: "unexpected_response", status });
}

function parseJson(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined if another attempt would not help, or if the server asks for too long a wait. */
function msUntilRetry(reply: Reply | undefined, attempt: number): number | undefined {
  if (reply) {
    if (reply.status !== 429 && reply.status < 500) return undefined;
    const header = reply.headers.get("Retry-After") ?? "";
    const asked = /^\d+(\.\d+)?$/.test(header)
      ? Number(header) * 1000
      : Math.max(0, Date.parse(header) - Date.now());
    if (!Number.isNaN(asked)) return asked <= MAX_RETRY_AFTER_MS ? asked : undefined;
  }
  return Math.min(FIRST_BACKOFF_MS * 2 ** attempt, MAX_BACKOFF_MS) * (0.5 + Math.random() / 2);
}
