// The calls of one tenant's API. schema.ts is generated from the OpenAPI document by each build.

import type { components, paths } from "./schema.js";
import { HttpTransport, type Transport } from "./transport.js";

export type Schemas = components["schemas"];
type TenantPaths = {
  [Path in keyof paths as Path extends `/api/v1/tenants/{slug}/${infer Rest}` ? Rest : never]:
    paths[Path];
};
type Filters<Path extends keyof TenantPaths> =
  TenantPaths[Path] extends { get: { parameters: { query?: infer Query } } } ? Query : never;
type Query = Record<string, string | number | boolean | null | undefined>;
type Id = string | number;
type Subscribers = Schemas["SubscribersRequest"]["recipients"];

export interface ClientOptions {
  url: string;
  tenant: string;
  apiKey: string;
  /** How long each attempt may take. Default: 10,000. */
  timeoutMs?: number;
  /** The number of attempts after the first. Default: 3. */
  retries?: number;
}

export interface CallOptions {
  idempotencyKey?: string;
}

interface RequestOptions extends CallOptions {
  query?: Query;
  repeatable?: boolean;
}

/** The paths on which a POST takes an idempotency key. */
export const INTAKE_PATHS = ["events", "events/batch", "send"];

/** A client for one tenant. */
export class Client {
  protected transport: Transport;

  constructor({ url, tenant, apiKey, timeoutMs = 10_000, retries = 3 }: ClientOptions) {
    const tenantUrl = `${String(url).replace(/\/+$/, "")}/api/v1/tenants/${segment(tenant)}`;
    this.transport = new HttpTransport(tenantUrl, apiKey, timeoutMs, retries);
  }

  /** Send an event, for the tenant's rules to route. */
  async sendEvent(event: Schemas["EventRequest"], options?: CallOptions) {
    return this.request<Schemas["Accepted"]>("POST", "events", event, options);
  }

  /** Send several events. Either all are stored, or none. */
  async sendBatch(events: Schemas["EventRequest"][], options?: CallOptions) {
    return this.request<Schemas["AcceptedBatch"]>("POST", "events/batch", { events }, options);
  }

  /** Send one message, without a rule. */
  async send(message: Schemas["SendRequest"], options?: CallOptions) {
    return this.request<Schemas["Accepted"]>("POST", "send", message, options);
  }

  async getEvent(id: string) {
    return this.request<Schemas["EventDetail"]>("GET", `events/${segment(id)}`);
  }

  async cancelEvent(id: string) {
    const path = `events/${segment(id)}/cancel`;
    return this.request<Schemas["Cancelled"]>("POST", path, undefined, { repeatable: true });
  }

  listEvents(filters?: Filters<"events">) {
    return this.paginate<Schemas["StoredEvent"]>("events", filters);
  }

  listDeliveries(filters?: Filters<"deliveries">) {
    return this.paginate<Schemas["Delivery"]>("deliveries", filters);
  }

  /** Create the recipient, or replace all its fields. */
  async putRecipient(id: Id, fields: Schemas["RecipientRequest"] = {}) {
    return this.request<Schemas["Recipient"]>("PUT", `recipients/${segment(id)}`, fields);
  }

  /** Change only the fields that are given. */
  async updateRecipient(id: Id, fields: Schemas["PatchedRecipientRequest"]) {
    const path = `recipients/${segment(id)}`;
    return this.request<Schemas["Recipient"]>("PATCH", path, fields, { repeatable: true });
  }

  async getRecipient(id: Id) {
    return this.request<Schemas["Recipient"]>("GET", `recipients/${segment(id)}`);
  }

  async deleteRecipient(id: Id) {
    await this.request("DELETE", `recipients/${segment(id)}`);
  }

  listRecipients(filters?: Filters<"recipients">) {
    return this.paginate<Schemas["Recipient"]>("recipients", filters);
  }

  /** Create a short-lived token for the recipient's inbox, devices and preferences. */
  async createRecipientToken(id: Id) {
    const path = `recipients/${segment(id)}/token`;
    return this.request<Schemas["RecipientToken"]>("POST", path, undefined, { repeatable: true });
  }

  /** Add recipients to a topic, which is created if it is new. */
  async subscribe(topic: string, recipients: Subscribers) {
    const path = `topics/${segment(topic)}/recipients`;
    return this.request<Schemas["TopicChange"]>("POST", path, { recipients }, { repeatable: true });
  }

  async unsubscribe(topic: string, recipients: Subscribers) {
    const path = `topics/${segment(topic)}/recipients`;
    return this.request<Schemas["TopicChange"]>("DELETE", path, { recipients });
  }

  async getTopic(topic: string) {
    return this.request<Schemas["Topic"]>("GET", `topics/${segment(topic)}`);
  }

  async deleteTopic(topic: string) {
    await this.request("DELETE", `topics/${segment(topic)}`);
  }

  listTopics(filters?: Filters<"topics">) {
    return this.paginate<Schemas["Topic"]>("topics", filters);
  }

  listSubscribers(topic: string, filters?: Filters<"topics/{key}/recipients">) {
    return this.paginate<Schemas["Recipient"]>(`topics/${segment(topic)}/recipients`, filters);
  }

  /** Yield every result of a list. Each page is fetched when it is needed. */
  async *paginate<Result = unknown>(path: string, filters?: Query): AsyncGenerator<Result, void> {
    type Page = { results: Result[]; next: string | null };
    const query = { ...filters };
    while (true) {
      const page = await this.request<Page>("GET", path, undefined, { query });
      yield* page.results;
      if (!page.next) return;
      // Behind a proxy `next` may name another host, which must not get the API key.
      query.cursor = new URL(page.next).searchParams.get("cursor");
    }
  }

  /**
   * Call a path under the tenant, such as `rules`, and resolve to the response's JSON.
   * A PATCH, or a POST that takes no idempotency key, is retried only if it is `repeatable`.
   */
  async request<Result = unknown>(
    method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE",
    path: string,
    body?: unknown,
    { query = {}, idempotencyKey, repeatable = false }: RequestOptions = {},
  ): Promise<Result> {
    if (method === "POST" && INTAKE_PATHS.includes(path)) {
      idempotencyKey ||= crypto.randomUUID();
      repeatable = true;
    }
    if (idempotencyKey && !/^[!-~]([ -~]*[!-~])?$/.test(idempotencyKey)) {
      throw new TypeError("An idempotency key is printable ASCII, with no space at either end.");
    }
    const given = Object.entries(query).filter(([, value]) => value != null);
    const response = await this.transport.send({
      method,
      path,
      query: Object.fromEntries(given.map(([name, value]) => [name, String(value)])),
      body: JSON.stringify(body),
      idempotencyKey,
      repeatable: repeatable || ["GET", "PUT", "DELETE"].includes(method),
    });
    return response as Result;
  }
}

function segment(id: Id): string {
  const text = String(id ?? "");
  // Even when escaped these would lead to another route, because servers decode before routing.
  if (["", ".", ".."].includes(text) || text.includes("/")) {
    throw new TypeError(`${JSON.stringify(id)} cannot be used as an id in a URL.`);
  }
  return encodeURIComponent(text);
}
