// <tidings-inbox tenant="shop" recipient="u1" token-url="/inbox-token">
import { Store } from "./store.js";
import { translations, wording } from "./strings.js";
import { sheet } from "./style.js";
import { View } from "./view.js";

const MARGIN = 8;
const STEPS = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity };
const NOTHING = { items: null, unreadCount: 0, hasMore: false, trouble: "" };

class TidingsInbox extends HTMLElement {
  static observedAttributes = ["server", "tenant", "recipient", "token", "token-url", "lang"];
  static translations = translations;
  #view = new View((how, id) => this.#act(how, id));
  #store;
  #listening;
  #strings;
  #getToken;
  #restarting = false;

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.#view.root);
    this.#view.bell.onclick = () => this.#show(this.#view.panel.hidden);
    this.#view.root.onkeydown = (event) => this.#pressed(event);
    // A page may have set these before this script ran, which hides the setters.
    for (const name of ["strings", "getToken"].filter((name) => Object.hasOwn(this, name))) {
      const value = this[name];
      delete this[name];
      this[name] = value;
    }
  }

  set strings(words) {
    this.#strings = words;
    this.#draw();
  }

  set getToken(source) {
    this.#getToken = source;
    this.#restart();
  }

  connectedCallback() {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    const leave = (event) => event.composedPath().includes(this) || this.#show(false);
    document.addEventListener("pointerdown", leave, { signal });
    document.addEventListener("focusin", leave, { signal });
    window.addEventListener("resize", () => this.#fit(), { signal });
    this.#restart();
  }

  disconnectedCallback() {
    this.#listening.abort();
    this.#restart();
  }

  attributeChangedCallback(name) {
    if (name === "lang") this.#draw();
    else this.#restart();
  }

  // Once, however many attributes change together.
  #restart() {
    if (this.#restarting) return;
    this.#restarting = true;
    queueMicrotask(() => {
      this.#restarting = false;
      this.#store?.stop();
      this.#store = this.isConnected ? this.#open() : null;
      this.#draw();
    });
  }

  #open() {
    const [server, tenant, recipient] = ["server", "tenant", "recipient"].map((name) => this.getAttribute(name));
    if (!tenant || !recipient) return null;
    return new Store({
      server: new URL(server ?? import.meta.url, document.baseURI).origin,
      tenant,
      recipient,
      getToken: () => this.#token(),
      changed: () => this.#draw(),
      arrived: (item) => this.#arrived(item),
    });
  }

  async #token() {
    if (this.#getToken) return this.#getToken();
    if (!this.hasAttribute("token-url")) return this.getAttribute("token");
    const options = { cache: "no-store", signal: AbortSignal.timeout(30000) };
    const reply = await fetch(this.getAttribute("token-url"), options);
    if (!reply.ok) throw new Error(`token-url answered ${reply.status}`);
    return (await reply.json()).token;
  }

  #arrived(item) {
    this.#view.announcer.textContent = item.subject || item.text;
    this.dispatchEvent(new CustomEvent("notification", { detail: item, bubbles: true }));
  }

  #act(how, id) {
    if (how === "more") this.#store.showMore();
    else if (how === "all") this.#store.mark("read", { all: true });
    else this.#store.mark(how, { ids: [id] });
  }

  #draw() {
    const words = wording(this.closest("[lang]")?.lang ?? document.documentElement.lang, this.#strings);
    // With a language of its own it has that language's direction; otherwise the page's.
    if (this.lang && !this.dir && words.direction) this.#view.root.dir = words.direction;
    else this.#view.root.removeAttribute("dir");
    this.#view.draw(this.#store ?? NOTHING, words);
  }

  #show(open) {
    const { bell, panel } = this.#view;
    panel.hidden = !open;
    bell.ariaExpanded = String(open);
    if (!open) return;
    this.#draw();
    this.#fit();
    panel.focus({ preventScroll: true });
  }

  // Keeps the panel on the screen, wherever the bell is.
  #fit() {
    const { panel } = this.#view;
    panel.style.translate = "";
    const { left, right } = panel.getBoundingClientRect();
    const room = document.documentElement.clientWidth - MARGIN - right;
    panel.style.translate = `${Math.max(MARGIN - left, Math.min(room, 0))}px`;
  }

  #pressed(event) {
    if (this.#view.panel.hidden) return;
    if (event.key === "Escape") {
      this.#show(false);
      this.#view.bell.focus();
    } else if (event.key in STEPS) {
      this.#view.step(STEPS[event.key]);
    } else {
      return;
    }
    event.preventDefault();
  }
}

customElements.define("tidings-inbox", TidingsInbox);
