// A test double for the client, so that an application's tests need no server.

import { Client, INTAKE_PATHS, type Schemas } from "./client.js";
import type { Request } from "./transport.js";

type Sent = Schemas["Accepted"] & Partial<Schemas["EventRequest"] & Schemas["SendRequest"]>;

/** A Client that sends nothing, and does not check requests as the server would. */
export class FakeClient extends Client {
  /** The JSON of each event and send, with the `id` that it was given. */
  readonly outbox: Sent[] = [];
  /** The route and the JSON of every call, such as `["PUT recipients/u1", {...}]`. */
  readonly calls: [string, unknown][] = [];
  /** A route's response, or an Error to throw. Only events and sends can do without one. */
  readonly responses: Record<string, unknown> = {};
  readonly #accepted = new Map<string | undefined, unknown>();

  constructor() {
    super({ url: "http://unused.invalid", tenant: "unused", apiKey: "unused" });
    this.transport = { send: async (request) => this.#answer(request) };
  }

  #answer({ method, path, body, idempotencyKey }: Request): unknown {
    const route = `${method} ${decodeURIComponent(path)}`;
    const json = JSON.parse(body ?? "null");
    this.calls.push([route, json]);
    if (route in this.responses) {
      if (this.responses[route] instanceof Error) throw this.responses[route];
      return this.responses[route];
    }
    if (method !== "POST" || !INTAKE_PATHS.includes(path)) {
      throw new Error(`The FakeClient has no response. Set responses["${route}"].`);
    }
    if (!this.#accepted.has(idempotencyKey)) {
      const accept = (event: object) => {
        const id = crypto.randomUUID();
        this.outbox.push({ ...event, id });
        return { id };
      };
      const accepted = path === "events/batch" ? { events: json.events.map(accept) } : accept(json);
      this.#accepted.set(idempotencyKey, accepted);
    }
    return this.#accepted.get(idempotencyKey);
  }
}
