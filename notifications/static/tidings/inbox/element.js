// <tidings-inbox tenant="shop" recipient="u1" token-url="/inbox-token">
import { place } from "./placement.js";
import { Store } from "./store.js";
import { translations, localize } from "./strings.js";
import { sheet } from "./style.js";
import { View } from "./view.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity };
const EMPTY_STATE = { items: null, unreadCount: 0, hasMore: false, error: "" };

class TidingsInbox extends HTMLElement {
  static observedAttributes = ["server", "tenant", "recipient", "token", "token-url", "lang"];
  static translations = translations;
  #view = new View((action, id) => this.#act(action, id));
  #store;
  #listeners;
  #strings;
  #getToken;
  #restarting = false;

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.#view.root);
    this.#view.bell.onclick = () => this.#show(this.#view.panel.hidden);
    this.#view.root.onkeydown = (event) => this.#onKeyDown(event);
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
    this.#listeners = new AbortController();
    const { signal } = this.#listeners;
    const closeIfOutside = (event) => event.composedPath().includes(this) || this.#show(false);
    document.addEventListener("pointerdown", closeIfOutside, { signal });
    document.addEventListener("focusin", closeIfOutside, { signal });
    window.addEventListener("resize", () => this.#keepOnScreen(), { signal });
    document.addEventListener("scroll", () => this.#keepOnScreen(), { signal, capture: true, passive: true });
    this.#restart();
  }

  disconnectedCallback() {
    this.#listeners.abort();
    this.#show(false);
    this.#restart();
  }

  attributeChangedCallback(name) {
    if (name === "lang") this.#draw();
    else this.#restart();
  }

  // Restarts only once, even if several attributes change together.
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
      arrived: (item) => this.#announce(item),
    });
  }

  async #token() {
    if (this.#getToken) return this.#getToken();
    if (!this.hasAttribute("token-url")) return this.getAttribute("token");
    const options = { cache: "no-store", signal: AbortSignal.timeout(30000) };
    const reply = await fetch(this.getAttribute("token-url"), options);
    if (!reply.ok) throw new Error(`token-url returned ${reply.status}`);
    return (await reply.json()).token;
  }

  #announce(item) {
    this.#view.announcer.textContent = item.subject || item.text;
    this.dispatchEvent(new CustomEvent("notification", { detail: item, bubbles: true }));
  }

  #act(action, id) {
    if (action === "more") this.#store.showMore();
    else if (action === "all") this.#store.mark("read", { all: true });
    else this.#store.mark(action, { ids: [id] });
  }

  #draw() {
    const words = localize(this.closest("[lang]")?.lang ?? document.documentElement.lang, this.#strings);
    // If the element has its own language, use that language's direction; otherwise the page's.
    if (this.lang && !this.dir && words.direction) this.#view.root.dir = words.direction;
    else this.#view.root.removeAttribute("dir");
    this.#view.draw(this.#store ?? EMPTY_STATE, words);
    this.#keepOnScreen();
  }

  #show(open) {
    const { bell, panel } = this.#view;
    panel.hidden = !open;
    // As a popover, it is above the whole page, and no bar that holds the bell can clip it.
    if (panel.isConnected) panel.togglePopover?.(open);
    bell.ariaExpanded = String(open);
    if (!open) return;
    this.#draw();
    panel.focus({ preventScroll: true });
  }

  #keepOnScreen() {
    if (!this.#view.panel.hidden) place(this.#view.panel, this.#view.bell);
  }

  #onKeyDown(event) {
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
