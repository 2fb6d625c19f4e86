// One inbox as the server has it. After any doubt it is read again; the socket only saves asking.
import { Socket } from "./socket.js";

const PAGE = 20;
const MOST = 500;
const RETRY = 3000;
const TIMEOUT = 30000;

export class Store {
  items = null;
  unreadCount = 0;
  hasMore = false;
  // "", "offline" or "failed".
  trouble = "";
  #wanted = PAGE;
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
    this.#update({ trouble: "" });
    this.load();
  }

  closed() {
    this.#update({ trouble: "offline" });
    // Where a proxy blocks sockets, each try at one still brings the list up to date.
    this.load();
  }

  heard({ kind, tenant, unread_count, ...item }) {
    if (tenant !== this.tenant) return;
    if (kind === "notification") this.arrived(item);
    if (kind !== "notification" || this.#loading || !this.items) return this.load();
    const items = [item, ...this.items.filter(({ id }) => id !== item.id)];
    this.#update({
      items: items.slice(0, this.#wanted).filter(({ archived }) => !archived),
      hasMore: this.hasMore || items.length > this.#wanted,
      unreadCount: unread_count,
    });
  }

  showMore() {
    this.#wanted += PAGE;
    return this.load();
  }

  async mark(how, which) {
    try {
      await this.#ask(`/${how}`, { method: "POST", body: JSON.stringify(which), keepalive: true });
      if (this.trouble === "failed") this.#update({ trouble: "" });
    } catch {
      this.#update({ trouble: "failed" });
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
      if (this.trouble !== "offline") this.#retry = setTimeout(() => this.load(), RETRY);
    } finally {
      this.#loading = false;
    }
  }

  async #read() {
    const items = [];
    let page;
    do {
      const query = new URLSearchParams(page && new URL(page.next).search);
      query.set("limit", Math.min(this.#wanted - items.length, MOST));
      page = await this.#ask(`?${query}`);
      items.push(...page.results);
    } while (page.next && items.length < this.#wanted);
    return { items, hasMore: Boolean(page.next), unreadCount: page.unread_count };
  }

  async #ask(path, options, renew = false) {
    const headers = { Authorization: `Bearer ${await this.token(renew)}` };
    const signal = AbortSignal.timeout(TIMEOUT);
    const reply = await fetch(this.url + path, { ...options, headers, signal, cache: "no-store" });
    if (reply.status === 401 && !renew) return this.#ask(path, options, true);
    if (!reply.ok) throw new Error(`Tidings answered ${reply.status}`);
    return reply.json();
  }

  #update(fields) {
    Object.assign(this, fields);
    if (!this.#stopped) this.changed();
  }
}
