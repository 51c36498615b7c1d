"""Markdown and MDX."""

from pathlib import Path

from pytest_questwalk import frontmatter
from pytest_questwalk.page import dialects, markdown
from pytest_questwalk.page.document import Box, Code, Comment, Document, Heading, Node, Prose


def read(text: str, path: Path | str) -> Document:
    commonmark, boxes = dialects.unfold(text)
    nodes: list[Node] = []
    for node in markdown.read(commonmark):
        if isinstance(node, markdown.Fence):
            language = node.info.partition(" ")[0]
            nodes.append(Code(line=node.line, last=node.last, first=node.line + 1, text=node.text, language=language))
        elif isinstance(node, markdown.Heading):
            nodes.append(Heading(node.line, node.level, node.text))
        elif isinstance(node, markdown.Prose):
            nodes.append(Prose(node.line, node.last, node.text, node.depth, node.listed))
        else:
            nodes.append(Comment(node.line, node.last, node.text))
    found = [Box(box.label, box.first, box.last, box.is_tab) for box in boxes]
    return Document(nodes, found, frontmatter.parse(text, path).meta)
