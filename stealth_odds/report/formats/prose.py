"""A study's own prose, which is Markdown, in each of a report's formats.

A study may come from a stranger. So raw HTML stays text, a picture becomes a link to it, and a
link leads only to the web, to mail or to a place on the page. Nothing runs, and nothing is fetched.
"""

import re
from collections.abc import Iterable
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from stealth_odds.checks.account import Account
from stealth_odds.text_table import escape_markdown

_SAFE_LINK = re.compile(r"https?://|mailto:|#", re.IGNORECASE)
_PLAIN_CODE = re.compile(r"\w([\w .,=+-]*\w)?")
_MARKS = {"em": "*", "strong": "**", "s": "~~"}
_ALIGNMENTS = {"text-align:right": "--:", "text-align:center": ":-:"}


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_SAFE_LINK.match(url))


_PARSER = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])


def prose_html(source: str, under: int) -> str:
    """The prose for a web page. Its headings rank below one of level `under`."""
    return str(_PARSER.renderer.render(_tokens(source, under), _PARSER.options, {}))


def prose_markdown(source: str, under: int) -> str:
    """The prose as Markdown again, in which a reader that allows raw HTML will find none."""
    return _blocks(SyntaxTreeNode(_tokens(source, under)).children)


def in_authors_words(account: Account) -> Account:
    """An account, with each game's own prose in place of our sentences on its rules."""
    return account | {
        key: each._replace(rules=each.rules._replace(sentences=[" ".join(lines)]))
        for key, each in account.items()
        if each.rules.prose and (lines := prose_lines(each.rules.prose))
    }


def prose_lines(source: str) -> list[str]:
    """The prose as plain text: a line for each paragraph, heading, item and row of a table."""
    lines: list[str] = []
    lead, row = "", None
    for token in _tokens(source, 0):
        if token.type == "list_item_open":
            lead = f"{token.info}. " if token.info else "\N{BULLET} "
        elif token.type == "tr_open":
            row = list[str]()
        elif token.type == "tr_close":
            lines.append(" | ".join(row or ()))
            row = None
        elif token.type in ("inline", "fence", "code_block"):
            text = _plain(token.children) if token.children else token.content.rstrip()
            (lines if row is None else row).append(lead + text)
            lead = ""
    return lines


def _plain(tokens: Iterable[Token]) -> str:
    text, address = "", ""
    for token in tokens:
        if token.type == "link_open":
            address = str(token.attrs["href"])
        elif token.type == "link_close" and not text.endswith(address):
            text += f" ({address})"
        text += " " if token.type.endswith("break") else token.content
    return text


def _tokens(source: str, under: int) -> list[Token]:
    tokens = _PARSER.parse(source)
    headings = [token for token in tokens if token.type.startswith("heading_")]
    highest = min((int(token.tag[1]) for token in headings), default=1)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) - highest + under + 1, 6)}"
    for token in tokens:
        if token.children:
            token.children = _without_pictures(token.children)
    return tokens


def _without_pictures(tokens: Iterable[Token]) -> list[Token]:
    kept, links = [], 0
    for token in tokens:
        links += {"link_open": 1, "link_close": -1}.get(token.type, 0)
        if token.type != "image":
            kept.append(token)
            continue
        text = Token("text", "", 0, content=token.content or "picture")
        opening = Token("link_open", "a", 1, attrs={"href": token.attrs["src"]})
        kept += [text] if links else [opening, text, Token("link_close", "a", -1)]
    return kept


def _blocks(nodes: Iterable[SyntaxTreeNode]) -> str:
    return "\n\n".join(map(_block, nodes))


def _block(node: SyntaxTreeNode) -> str:
    match node.type:
        case "heading":
            return f"{'#' * int(node.tag[1])} {_one_line(node)}"
        case "blockquote":
            return _indented(_blocks(node.children), "> ", "> ")
        case "bullet_list" | "ordered_list":
            return "\n".join(map(_item, node.children))
        case "fence" | "code_block":
            fence = "```" + max(re.findall("`+", node.content), default="")
            return "\n".join([fence, node.content.removesuffix("\n"), fence])
        case "table":
            head, *body = [row for part in node.children for row in part.children]
            rule = [_ALIGNMENTS.get(str(cell.attrs.get("style")), "---") for cell in head.children]
            first, *rest = (list(map(_one_line, row.children)) for row in [head, *body])
            return "\n".join(f"| {' | '.join(row)} |" for row in [first, rule, *rest])
        case "hr":
            return "___"
    return _inline(node)


def _item(node: SyntaxTreeNode) -> str:
    marker = f"{node.info}{node.markup} "
    return _indented(_blocks(node.children), marker, " " * len(marker))


def _indented(text: str, first: str, later: str) -> str:
    return first + text.replace("\n", f"\n{later}")


def _one_line(node: SyntaxTreeNode) -> str:
    return _inline(node).replace("\\\n", " ")


def _inline(node: SyntaxTreeNode) -> str:
    match node.type:
        case "text":
            before, words, after = node.content.partition(node.content.strip() or " ")
            # "!" before a link would make a picture of it.
            text = re.sub("!$", r"\\!", escape_markdown(words)) or words
            return f"{before[:1]}{text}{after[:1]}"
        case "softbreak":
            return " "
        case "hardbreak":
            return "\\\n"
        case "code_inline" if _PLAIN_CODE.fullmatch(node.content):
            return f"`{node.content}`"
        case "code_inline":
            return f"<code>{escape_markdown(node.content)}</code>"
    inside = "".join(map(_inline, node.children))
    if node.type == "link":
        return f"[{inside}](<{escape(str(node.attrs['href']))}>)"
    mark = _MARKS.get(node.type, "")
    return f"{mark}{inside}{mark}"
