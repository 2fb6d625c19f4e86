// A copy of one inbox. The socket adds new items; after any other change, the inbox is reloaded.
import { Socket } from "./socket.js";

const PAGE_SIZE = 20;
const MAX_PAGE_SIZE = 500;
const RETRY_MS = 3000;
const TIMEOUT_MS = 30000;

export class Store {
  items = null;
  unreadCount = 0;
  hasMore = false;
  // "", "offline" or "failed".
  error = "";
  #limit = PAGE_SIZE;
  #token = null;
  #socket;
  #retry;
  #loading = false;
  #stale = false;
  #stopped = false;

  constructor({ server, tenant, recipient, getToken, changed, arrived }) {
    Object.assign(this, { tenant, getToken, changed, arrived });
    const [slug, id] = [tenant, recipient].map(encodeURIComponent);
    this.url = `${server}/api/v1/tenants/${slug}/recipients/${id}/inbox`;
    this.#socket = new Socket(`${server.replace(/^http/, "ws")}/ws`, this);
  }

  stop() {
    this.#stopped = true;
    this.#socket.stop();
    clearTimeout(this.#retry);
  }

  token(renew) {
    if (renew) this.#token = null;
    this.#token ??= (async () => this.getToken())().catch((error) => {
      this.#token = null;
      throw error;
    });
    return this.#token;
  }

  opened() {
    this.#update({ error: "" });
    this.load();
  }

  closed() {
    this.#update({ error: "offline" });
    // Where a proxy blocks sockets, each attempt to connect still refreshes the list.
    this.load();
  }

  received({ kind, tenant, unread_count, ...item }) {
    if (tenant !== this.tenant) return;
    if (kind === "notification") this.arrived(item);
    if (kind !== "notification" || this.#loading || !this.items) return this.load();
    const items = [item, ...this.items.filter(({ id }) => id !== item.id)];
    this.#update({
      items: items.slice(0, this.#limit).filter(({ archived }) => !archived),
      hasMore: this.hasMore || items.length > this.#limit,
      unreadCount: unread_count,
    });
  }

  showMore() {
    this.#limit += PAGE_SIZE;
    return this.load();
  }

  async mark(action, which) {
    try {
      await this.#request(`/${action}`, { method: "POST", body: JSON.stringify(which), keepalive: true });
      if (this.error === "failed") this.#update({ error: "" });
    } catch {
      this.#update({ error: "failed" });
    }
    await this.load();
  }

  async load() {
    this.#stale = true;
    if (this.#loading) return;
    this.#loading = true;
    clearTimeout(this.#retry);
    try {
      while (this.#stale && !this.#stopped) {
        this.#stale = false;
        this.#update(await this.#read());
      }
    } catch {
      // With no socket, its own retries call again.
      if (this.error !== "offline") this.#retry = setTimeout(() => this.load(), RETRY_MS);
    } finally {
      this.#loading = false;
    }
  }

  async #read() {
    const items = [];
    let page;
    do {
      const query = new URLSearchParams(page && new URL(page.next).search);
      query.set("limit", Math.min(this.#limit - items.length, MAX_PAGE_SIZE));
      page = await this.#request(`?${query}`);
      items.push(...page.results);
    } while (page.next && items.length < this.#limit);
    return { items, hasMore: Boolean(page.next), unreadCount: page.unread_count };
  }

  async #request(path, options, renew = false) {
    const headers = { Authorization: `Bearer ${await this.token(renew)}` };
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const reply = await fetch(this.url + path, { ...options, headers, signal, cache: "no-store" });
    if (reply.status === 401 && !renew) return this.#request(path, options, true);
    if (!reply.ok) throw new Error(`Tidings returned ${reply.status}`);
    return reply.json();
  }

  #update(fields) {
    Object.assign(this, fields);
    if (!this.#stopped) this.changed();
  }
}
