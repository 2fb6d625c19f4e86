"""Makes a mail's text part from its HTML.

The tree is written out as text with markers for breaks, and each run of markers then turns
into one break. So nested blocks, spacer cells and hidden elements add no blank space.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from notifications.content.html_visibility import Look, Styles

# Longer cells that stand side by side are columns of prose, unless their table has headings.
MAX_SHORT_CELL_LENGTH = 60
MAX_DATA_CELL_LINES = 3

# The markers are control characters, which no readable text has.
_LINE, _PARAGRAPH, _BR, _KEPT_SPACE, _KEPT_NEWLINE = "\1\2\3\4\5"
_BREAKS = _LINE + _PARAGRAPH + _BR
_MARKER = re.compile(f"[{_BREAKS}{_KEPT_SPACE}{_KEPT_NEWLINE}]")
_SPACES = " \t\n\r\f\xa0\u2002\u2003\u2007\u2009\u200a\u2800"
# These pad a preheader. Between letters they are part of a word, or of an emoji.
_FILLERS = "\xad\u034f\u200b\u200c\u200d\u2060\ufeff"
_BLANK = _SPACES + _FILLERS + _BREAKS
_BLANK_RUN = re.compile(f"[{_BLANK}](?:[{_BLANK}]+|(?<=[\t\n\r\f{_BREAKS}]))")
_BREAK_RUN = re.compile(f"[{_BREAKS}]+")
_BULLET = re.compile(r"[-*•·●▪◦✓✔]|\d{1,2}[.)]")
_URL_DECORATION = re.compile(r"^(?:https?://(?:www\.)?|www\.|mailto:|tel:)|/$", re.IGNORECASE)
# An HTML parser reads XHTML's empty title as the start of one that holds the rest of the mail.
_EMPTY_TITLE = re.compile(r"<title\s*/>", re.IGNORECASE)
_TABLE_PART = re.compile(r"\s*<t(?:[rdh]|head|body)[\s>]", re.IGNORECASE)

_SKIPPED = {"head", "style", "script", "title", "template", "select", "iframe", "-comment"}
_TABLE_TAGS = {"table", "thead", "tbody", "tfoot", "tr", "td", "th"}
_HEADINGS = {f"h{level}" for level in range(1, 7)}
_BLOCK_BREAKS = {
    **dict.fromkeys(("div", "center", "dt", "dd", "td", "th", "li", "caption", "address"), _LINE),
    **dict.fromkeys(("figcaption", "summary", "details", "form", "fieldset", "legend"), _LINE),
    **dict.fromkeys(("p", "pre", "hr", "table", "dl", "figure", "blockquote"), _PARAGRAPH),
    **dict.fromkeys(("section", "article", "header", "footer", "main", "nav", "aside"), _PARAGRAPH),
    **dict.fromkeys(_HEADINGS, _PARAGRAPH),
}
_DISPLAY_BREAKS = {
    **dict.fromkeys(("block", "flex", "grid", "list-item", "table", "table-row"), _LINE),
    **dict.fromkeys(("inline-block", "inline-flex", "inline-grid", "table-cell"), " "),
}


def to_text(html: str) -> str:
    html = _EMPTY_TITLE.sub("", _MARKER.sub("", html))
    # A template may hold only the rows of its layout's table. Outside a table, a parser joins them.
    html = f"<table>{html}" if _TABLE_PART.match(html) else html
    tree = LexborHTMLParser(html)
    return _Writer(tree).write(tree.body) if tree.body else ""


class _Writer:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree, self._styles = tree, Styles(tree)
        self._out: list[str] = []
        self._white_space = ""
        self._list_depth = 0
        self._in_link = False
        self._link_images: list[str] = []
        self._shown_urls: set[str] = set()
        self._writers = {
            "a": self._link,
            "img": self._image,
            "svg": self._image,
            "q": self._inline_quote,
            "sup": self._superscript,
            "table": self._table,
            "ul": self._list,
            "ol": self._list,
            "blockquote": self._quote,
        }

    def write(self, body: LexborNode) -> str:
        self._children(body)
        text = _BREAK_RUN.sub(_newlines, _collapse("".join(self._out)))
        return text.replace(_KEPT_SPACE, " ").replace(_KEPT_NEWLINE, "\n").strip("\n")

    def _children(self, parent: LexborNode, gap: str = "") -> None:
        for node in parent.iter(include_text=True):
            self._out.append(gap)
            tag = node.tag
            if tag == "-text":
                text = node.text_content or ""
                if self._white_space:
                    self._out.append(_keep_white_space(text, self._white_space))
                else:
                    self._out.append(" " if text.isspace() else text)
            elif tag == "br":
                self._out.append(_BR if self._look(node) else " ")
            elif tag not in _SKIPPED and (look := self._look(node)):
                self._element(node, tag or "", look)

    def _element(self, node: LexborNode, tag: str, look: Look) -> None:
        edge = _BLOCK_BREAKS.get(tag) or _DISPLAY_BREAKS.get(look.display, "")
        if look.display == "inline" and tag == "div":
            edge = ""
        outer = self._white_space
        self._inherit_white_space(look.white_space or ("pre" if tag == "pre" else ""))
        self._out.append(edge)
        if look.has_zero_font_size and _has_only_text(node):
            self._out.append(" ")
        elif tag in self._writers:
            self._writers[tag](node)
        else:
            # Each child of a flex or grid container is a box of its own.
            self._children(node, " " if look.display.endswith(("flex", "grid")) else "")
        self._out.append(edge)
        self._white_space = outer

    def _inherit_white_space(self, mode: str) -> None:
        if mode:
            self._white_space = mode if mode.startswith(("pre", "break-spaces")) else ""

    def _look(self, node: LexborNode) -> Look | None:
        """None if the element is hidden."""
        attributes = node.attributes
        look = self._styles.look(node, attributes.get("style") or "")
        if look.is_hidden or ("hidden" in attributes and not look.display):
            return None
        # A table and its cells grow to fit their content, whatever size they are given.
        return None if look.is_clipped and (look.display or node.tag not in _TABLE_TAGS) else look

    def _visible(self, parent: LexborNode) -> Iterator[tuple[LexborNode, Look]]:
        for node in parent.iter():
            if node.tag not in _SKIPPED and (look := self._look(node)):
                yield node, look

    def _take(self, start: int) -> str:
        """Removes and returns what has been written since `start`."""
        text = _collapse("".join(self._out[start:]))
        del self._out[start:]
        return text

    @cached_property
    def _texts(self) -> set[str]:
        body = self._tree.body
        return set(body.text(separator=_LINE, strip=True).split(_LINE)) if body else set()

    @cached_property
    def _named_urls(self) -> set[str]:
        links = self._tree.tags("a")
        named = (a for a in links if a.text(strip=True) or a.css_first("img[alt]:not([alt=''])"))
        return {_url(link) for link in named}

    def _image(self, node: LexborNode) -> None:
        attributes = node.attributes
        name = (attributes.get("alt") or "").strip()
        if self._in_link:
            self._link_images.append(name or attributes.get("title") or "")
        elif name and attributes.get("width") not in ("0", "1") and name not in self._texts:
            self._out.append(f" {name} ")

    def _link(self, node: LexborNode) -> None:
        url = _url(node)
        if not url or self._in_link:
            self._children(node)
            return
        start, self._in_link, self._link_images = len(self._out), True, []
        self._children(node)
        self._in_link = False
        raw = "".join(self._out[start:])
        name = self._take(start) or _collapse(" ".join(self._link_images))
        if not name and self._link_images:
            name = node.attributes.get("title") or node.attributes.get("aria-label") or ""
        if name:
            text = _format_link(name, url)
        elif self._link_images and url not in self._shown_urls and url not in self._named_urls:
            text = f" {url} "
        else:
            text = ""
        if text:
            self._shown_urls.add(url)
        # The breaks and spaces at the link's edges go outside its brackets.
        before = raw[: len(raw) - len(raw.lstrip(_BLANK))]
        after = raw[len(raw.rstrip(_BLANK)) :]
        self._out += before, text, after, " " if _needs_space_after(node, text == url) else ""

    def _inline_quote(self, node: LexborNode) -> None:
        self._out.append('"')
        self._children(node)
        self._out.append('"')

    def _superscript(self, node: LexborNode) -> None:
        # Raised cents or a footnote's number must not become part of the number before them.
        self._out.append("^" if node.text(deep=False)[:1].isdigit() else "")
        self._children(node)

    def _list(self, node: LexborNode) -> None:
        number = _integer(node.attributes.get("start"), 1)
        edge = _LINE if self._list_depth else _PARAGRAPH
        self._list_depth += 1
        self._out.append(edge)
        for item in node.iter(include_text=True):
            start = len(self._out)
            if item.tag == "-text":
                self._out.append(item.text_content or "")
            elif item.tag not in _SKIPPED and (look := self._look(item)):
                self._element(item, item.tag or "", look)
            if not (text := self._take(start)):
                continue
            bullet = _KEPT_SPACE * 2
            if item.tag == "li":
                number = _integer(item.attributes.get("value"), number)
                bullet = f"{number}. " if node.tag == "ol" else "- "
                number += 1
            self._out += _LINE, bullet, _indent(text, _KEPT_SPACE * len(bullet)), _LINE
        self._out.append(edge)
        self._list_depth -= 1

    def _quote(self, node: LexborNode) -> None:
        start = len(self._out)
        self._children(node)
        if text := self._take(start):
            self._out += "> ", _indent(text, ">" + _KEPT_SPACE)

    def _table(self, table: LexborNode) -> None:
        has_headings, table_white_space = False, self._white_space
        for section, section_look in self._visible(table):
            if section.tag == "caption":
                self._element(section, "caption", section_look)
                continue
            for row, row_look in self._visible(section):
                self._white_space = table_white_space
                self._inherit_white_space(row_look.white_space or section_look.white_space)
                cells = list(self._visible(row))
                if len(cells) == 1:
                    # A table of one column only stacks its rows.
                    self._out.append(_PARAGRAPH)
                    self._element(cells[0][0], "td", cells[0][1])
                    continue
                texts = []
                for cell, look in cells:
                    start = len(self._out)
                    self._element(cell, "td", look)
                    texts.append(self._take(start))
                # Some frameworks use th for layout columns, which then hold blocks.
                if any(texts) and all(cell.tag == "th" for cell, _ in cells):
                    has_headings = all(map(_is_short, texts))
                self._out.append(_format_row(texts, has_headings))


def _url(link: LexborNode) -> str:
    """Empty if the link leads nowhere outside the mail."""
    url = re.sub(r"[\t\r\n]", "", link.attributes.get("href") or "").strip()
    return "" if url.lower().startswith(("#", "javascript:")) else url.replace(" ", "%20")


def _integer(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and re.fullmatch(r"-?\d{1,9}", attribute) else default


def _has_only_text(node: LexborNode) -> bool:
    """A child element may set a font size of its own, as the columns of a layout do."""
    return {child.tag for child in node.iter(include_text=True)} == {"-text"}


def _needs_space_after(link: LexborNode, is_bare_url: bool) -> bool:
    """Whether another link follows at once, or a word that would become part of the URL."""
    following = link.next
    if following and following.tag == "-text":
        return is_bare_url and (following.text_content or "")[:1].isalnum()
    return bool(following and following.tag == "a")


def _format_link(name: str, url: str) -> str:
    if url.lower().startswith("tel:") and re.sub(r"\D", "", name) == re.sub(r"\D", "", url):
        return name
    if _URL_DECORATION.sub("", name) == _URL_DECORATION.sub("", url):
        return name if url.lower().startswith("mailto:") else url
    return f"{name}{_LINE}{url}{_LINE}" if _BREAK_RUN.search(name) else f"[{name}]({url})"


def _format_row(cells: list[str], has_headings: bool) -> str:
    """A row of data is one line. Layout columns follow one another."""
    filled = [cell for cell in cells if cell]
    if not filled:
        return _PARAGRAPH
    if len(filled) == 2 and _BULLET.fullmatch(filled[0]):
        return f"{_LINE}{filled[0]} {_indent(filled[1], _KEPT_SPACE * 2)}{_LINE}"
    if len(filled) > 1 and (has_headings or _is_data(filled)):
        # Under headings, an empty cell keeps its place so that the columns can be counted.
        shown = cells[cells.index(filled[0]) :] if has_headings else filled
        line = " | ".join(_BREAK_RUN.sub(", ", cell) for cell in shown)
        return _LINE + line.removesuffix(" | ") + _LINE
    return _PARAGRAPH + _PARAGRAPH.join(filled) + _PARAGRAPH


def _is_data(cells: list[str]) -> bool:
    """Whether the cells are short values, with at most one description among them."""
    long = [cell for cell in cells if not _is_short(cell)]
    if len(long) != 1:
        return not long
    breaks = len(_BREAK_RUN.findall(long[0]))
    has_figure = cells[-1] is not long[0] and re.search(r"\d", cells[-1]) and "](" not in cells[-1]
    return not breaks or (breaks < MAX_DATA_CELL_LINES and bool(has_figure))


def _is_short(cell: str) -> bool:
    without_urls = re.sub(r"\]\(\S*", "", cell)
    return len(without_urls) <= MAX_SHORT_CELL_LENGTH and not _BREAK_RUN.search(cell)


def _keep_white_space(text: str, mode: str) -> str:
    if mode == "pre-line":
        return text.replace("\n", _BR)
    return text.expandtabs(4).replace(" ", _KEPT_SPACE).replace("\n", _KEPT_NEWLINE)


def _indent(text: str, prefix: str) -> str:
    """Puts `prefix` before each line but the first."""
    lines = _BREAK_RUN.sub(_newlines, text).replace(_KEPT_NEWLINE, "\n").split("\n")
    rest = (prefix + line if line else prefix.rstrip(_KEPT_SPACE) for line in lines[1:])
    return _BR.join([lines[0], *rest])


def _collapse(text: str) -> str:
    """Trims the text, and makes each run of blanks one space or one break."""
    return _BLANK_RUN.sub(_shorten_run, text.strip(_BLANK))


def _shorten_run(match: re.Match[str]) -> str:
    run = match[0]
    if _PARAGRAPH in run:
        return _PARAGRAPH
    if _BR in run:
        # A line break at the start of a block, or a second one, leaves an empty line.
        return _PARAGRAPH if run.count(_BR) > 1 or _LINE in run[: run.index(_BR)] else _LINE
    if _LINE in run:
        return _LINE
    return " " if run.strip(_FILLERS) else run[0]


def _newlines(match: re.Match[str]) -> str:
    return "\n\n" if _PARAGRAPH in match[0] else "\n"
