// The widget's DOM. A notification's content is inserted only as text, never as HTML.
const ICONS = {
  bell: "M6 10a6 6 0 0 1 12 0c0 4.5 1.2 6 2 7H4c.8-1 2-2.5 2-7Zm4 10.5h4",
  read: "m5 12.5 4.5 4.5L19 7.5",
  unread: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8Z",
  archive: "M3.5 5h17v4h-17ZM5 9v10h14V9m-9 4h4",
};
const LINK_PROTOCOLS = ["https:", "http:", "mailto:", "tel:"];
const MAX_BADGE_COUNT = 99;

export class View {
  #rows = new Map();

  // `act(action, id)` is called with read, unread, archive, all or more.
  constructor(act) {
    this.act = act;
    this.badge = make("span", { className: "badge", ariaHidden: "true", part: "badge" });
    this.bell = make("button", { className: "bell", part: "bell", ariaExpanded: "false", ariaHasPopup: "dialog" }, icon("bell"), this.badge);
    this.title = make("h2");
    this.all = make("button", { className: "text", onclick: () => act("all") });
    this.error = make("p", { className: "error", role: "status" });
    this.list = make("ul");
    this.empty = make("p", { className: "empty" });
    this.more = make("button", { className: "text more", onclick: () => act("more") });
    this.panel = make(
      "section",
      { className: "panel", part: "panel", role: "dialog", tabIndex: -1, hidden: true, popover: "manual" },
      make("header", {}, this.title, this.all),
      this.error,
      make("div", { className: "scroll" }, this.list, this.empty, this.more),
    );
    this.panel.addEventListener("click", ignoreRepeatedClick, { capture: true });
    this.announcer = make("span", { className: "unseen", ariaLive: "polite" });
    this.root = make("div", { className: "root" }, this.bell, this.panel, this.announcer);
  }

  draw({ items, unreadCount, hasMore, error }, words) {
    const focused = this.root.getRootNode().activeElement;
    const index = [...this.list.children].indexOf(focused?.closest("li"));
    this.bell.ariaLabel = unreadCount ? `${words.title}: ${words.unread(unreadCount)}` : words.title;
    this.badge.textContent = words.number(Math.min(unreadCount, MAX_BADGE_COUNT)) + (unreadCount > MAX_BADGE_COUNT ? "+" : "");
    this.badge.hidden = this.all.hidden = !unreadCount;
    this.title.textContent = this.panel.ariaLabel = words.title;
    this.all.textContent = words.markAllRead;
    this.error.textContent = words[error] ?? "";
    this.empty.textContent = items ? words.empty : words.loading;
    this.empty.hidden = Boolean(items?.length);
    this.more.textContent = words.more;
    this.more.hidden = !hasMore;
    this.#drawRows(items ?? [], words);
    if (focused && (focused.hidden || !focused.isConnected)) this.#focusRow(index);
  }

  // Moves the focus by this many rows.
  step(by) {
    const index = [...this.list.children].indexOf(this.root.getRootNode().activeElement?.closest("li"));
    this.#focusRow(Math.max(index + by, 0));
  }

  #focusRow(index) {
    const row = this.list.children[Math.min(index, this.list.children.length - 1)];
    (row?.querySelector("a[href], button") ?? this.panel).focus();
  }

  // Rows are kept between draws, so that focus and selection survive an arrival.
  #drawRows(items, words) {
    const kept = new Map(items.map(({ id }) => [id, this.#rows.get(id) ?? new Row(id, this.act)]));
    for (const [id, row] of this.#rows) if (!kept.has(id)) row.root.remove();
    this.#rows = kept;
    items.forEach((item, index) => {
      const { root } = kept.get(item.id).draw(item, words);
      if (this.list.children[index] !== root) this.list.insertBefore(root, this.list.children[index] ?? null);
    });
  }
}

class Row {
  constructor(id, act) {
    const opened = () => this.item.read || act("read", id);
    this.heading = make("a", { className: "subject", dir: "auto", onauxclick: opened });
    this.text = make("p", { dir: "auto" });
    this.time = make("time");
    this.toggle = make("button", { className: "tool", onclick: () => act(this.item.read ? "unread" : "read", id) });
    this.archive = make("button", { className: "tool", onclick: () => act("archive", id) }, icon("archive"));
    const words = make("div", { className: "words", onclick: opened }, this.heading, this.text, this.time);
    this.root = make("li", { part: "item" }, words, this.toggle, this.archive);
  }

  draw(item, words) {
    if (item.read !== this.item?.read) this.toggle.replaceChildren(icon(item.read ? "unread" : "read"));
    this.item = item;
    this.root.classList.toggle("unread", !item.read);
    write(this.heading, item.subject || item.text);
    write(this.text, item.subject && item.text !== item.subject ? item.text : "");
    const link = linkOf(item.url);
    if (link) this.heading.href = link;
    else this.heading.removeAttribute("href");
    const time = new Date(item.created_at);
    Object.assign(this.time, { dateTime: item.created_at, title: time.toLocaleString(words.locale) });
    write(this.time, words.ago(time));
    this.toggle.title = this.toggle.ariaLabel = item.read ? words.markUnread : words.markRead;
    this.archive.title = this.archive.ariaLabel = words.archive;
    return this;
  }
}

// The first click of a double click may remove a row, which puts another under the pointer.
function ignoreRepeatedClick(event) {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}

function linkOf(url) {
  if (!url || !URL.canParse(url, document.baseURI)) return null;
  const { protocol, href } = new URL(url, document.baseURI);
  return LINK_PROTOCOLS.includes(protocol) ? href : null;
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}
