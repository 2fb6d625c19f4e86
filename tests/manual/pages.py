"""The manual's pages, read as Markdown."""

import re
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt

from tests.harness.environment import ROOT


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str


class Page:
    def __init__(self, path):
        self.path = path
        self.name = str(path.relative_to(ROOT))
        self.text = path.read_text()
        tokens = MarkdownIt("commonmark").enable("table").parse(self.text)
        spans = [span for token in tokens for span in token.children or ()]
        self.blocks = [
            Block(f"{self.name}:{token.map[0] + 1}", token.info, token.content)
            for token in tokens
            if token.type in ("fence", "code_block")
        ]
        self.code = [span.content for span in spans if span.type == "code_inline"]
        self.links = [
            link for span in spans if (link := span.attrGet("href") or span.attrGet("src"))
        ]
        self.anchors = {
            re.sub(r"[^\w -]", "", title.content.lower()).replace(" ", "-")
            for token, title in pairwise(tokens)
            if token.type == "heading_open"
        }


PAGES = {
    page.name: page for page in map(Page, [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))])
}
