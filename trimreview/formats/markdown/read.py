"""Cut Markdown and plain text into items.

CommonMark parsers do not see `•` bullets, `§` entries, `Goals:` labels or one note to a line, and they read
a whole file each time. This scanner takes one block between blank lines at a time, so a new version of a
file costs only the blocks that changed.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from trimreview.formats.markdown.fences import FENCE, without_stray_fences
from trimreview.formats.markdown.unmarked import DANGLING, is_unmarked_list
from trimreview.record.document import Blocks
from trimreview.record.items import Block, Item, Shape, content_key
from trimreview.record.pieces import Pieces

QUOTE = re.compile(r"(?:[ \t]{0,3}>[ \t]?)+")
BULLET = re.compile(
    r"(?P<indent>[^\S\n]*)"
    r"(?P<mark>(?:[-+–—]|\*{1,6}|\d{1,4}[.)]|\(?[a-zA-Z]\))(?=\s)|[•◦▪‣●○·・⁃∙■▸►]|\d{1,3}、)\s*"
)
BOX = re.compile(r"(?:\[(?P<tick>[ \xa0xX✓✔~/-]?)\](?!\()|(?P<sign>[☐☑☒⬜🔲□◻])\ufe0f?)\s*")
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(?=\S)")
_SYMBOL = re.compile(r"\s*[✅✓✔❌⏳⚠➡→👉📌🔴🟡🟢🚧]")  # it marks a list's line, and stays among the words
_RULE = re.compile(r"[\s|:§=*_+─—-]*$")
_LABEL = re.compile(r"[*_]{0,2}([^\W\d_][\w /&'’()-]{0,38})[*_]{0,2}[:：][*_]{0,2}(?:\s+|$|(?<=：))")
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(?:.*\n){1,200}?---[ \t]*(?:\n|$)")
# A blank line ends a block, unless it may be double spacing inside a sentence or above a table's rule.
_BLOCK_END = re.compile(r"\n(?:(?<=[.!?:\n]\n)[ \t>]*\n|[ \t>]*\n(?=[#\n]|[-*+] |\*\*))")
_ITEM_START = re.compile(r"\n(?=[-*+] |#{1,6} |\d{1,4}\. |\| ?[\w`\[])")
_STOPS = tuple(".!?。！？")
_LABEL_LEVEL = 7  # a `Goals:` line is a heading below all the real ones
_SHORT_LINE = 48
_DEEPEST = 12
_LONG_BLOCK = 4000
_LEAST_REMEMBERED = 25_000  # blocks
_LONGEST_TITLE = 1000  # every item below a heading carries a copy of it


class _Context(NamedTuple):
    """What the text above a block leaves open."""

    headings: tuple[tuple[int, str], ...] = ()
    leads: tuple[tuple[int, str], ...] = ()  # by indent; a lead-in line has -1
    fence: str = ""

    def led_by(self, leads: tuple[tuple[int, str], ...]) -> "_Context":
        return _Context(self.headings, leads, self.fence)


# Recent blocks, and those before them. A cache of fixed size would forget a long file before its next version came.
_versions: list[dict[tuple[str, _Context], tuple[Block, _Context, int]]] = [{}, {}]


def _with_its_parts(stretch: str) -> tuple[str, list[str]]:
    """A long list or table is cut up too, or every version would be read whole, and kept whole."""
    is_long = len(stretch) > _LONG_BLOCK and not ("```" in stretch or "~~~" in stretch)
    return stretch, _ITEM_START.split(stretch) if is_long else [stretch]


_stretches = Pieces(_BLOCK_END, _with_its_parts)


def forget_blocks() -> None:
    _stretches.forget()
    _versions[:] = {}, {}


def parse_prose(text: str) -> Blocks:
    blocks = []
    known, earlier = _versions
    line, context, text = 0, _Context(), without_stray_fences(text)
    if front := _FRONT_MATTER.match(text):
        blocks.append((0, _parse_fields(front[0])))
        line, text = front[0].count("\n"), text[front.end() :]
    for stretch, parts in _stretches.of(text):
        sources = [stretch] if context.fence else parts
        for source in sources:
            if not (parsed := known.get(key := (source, context))):
                parsed = known[key] = earlier.get(key) or _parse_block(source, context)
            block, context, length = parsed
            blocks.append((line, block))
            line += length
        line += 1
    if len(known) > _LEAST_REMEMBERED + 1.5 * len(blocks):
        _versions[:] = {}, known
    return blocks


@lru_cache(maxsize=1000)
def _parse_fields(front_matter: str) -> Block:
    fields = [
        Item(number, number, line, line.strip(), content_key(line), Shape.FIELD)
        for number, line in enumerate(front_matter.split("\n"), 1)
        if not _RULE.match(line)
    ]
    return Block(front_matter, fields)


def _parse_block(source: str, context: _Context) -> tuple[Block, _Context, int]:
    scanner = _Scanner(source.split("\n"), context)
    scanner.scan()
    return Block(source, tuple(scanner.items)), scanner.context, len(scanner.raw)


class _Scanner:
    """Reads one block. Each step takes the lines of one item, and returns where the next begins."""

    def __init__(self, raw: list[str], context: _Context) -> None:
        self.raw = raw
        self.lines = [line[quote.end() :] if (quote := QUOTE.match(line)) else line for line in raw]
        self.context = context
        self.items: list[Item] = []

    def scan(self) -> None:
        at = 0
        while at < len(self.lines):
            line = self.lines[at]
            if not line.strip():
                at += 1
            elif self.context.fence or FENCE.match(line):
                at = self._code(at)
            elif _RULE.match(line):
                at += 1
            elif marks := _HEADING.match(line):
                at = self._heading(at, len(marks[1]), line[marks.end() :].rstrip("# \t"))
            elif self._is_row(at):
                at = self._row(at)
            elif bullet := BULLET.match(line) or BOX.match(line, _indent(line)):
                at = self._bullet(at, bullet.end() if bullet.re is BULLET else bullet.start())
            else:
                at = self._paragraph(at)

    def _code(self, start: int) -> int:
        """Fenced lines, up to a blank one. Words on a fence count, but a language's name does not."""
        fence, end, words = self.context.fence, start, []
        if not fence and (opening := FENCE.match(self.lines[start])):
            fence, end = opening[1], start + 1
            words = [opening[2]] if len(opening[2].split()) > 1 else []
        while fence and (line := self._line(end).strip()):
            if line.startswith(fence):
                line, fence = line.lstrip(fence[0]), ""
            words.append(line)
            end += 1
        self.context = self.context._replace(fence=fence)
        return self._add(start, end, " ".join(words), Shape.CODE, _indent(self.lines[start]))

    def _heading(self, at: int, level: int, title: str) -> int:
        above = tuple(heading for heading in self.context.headings if heading[0] < level)
        self.context = _Context(above)
        self._add(at, at + 1, title, Shape.HEADING, level)
        self.context = _Context((*above, (level, " ".join(title.split())[:_LONGEST_TITLE])))
        return at + 1

    def _is_row(self, at: int) -> bool:
        line = self.lines[at].lstrip()
        is_in_a_table = bool(self.items) and self.items[-1].shape in (Shape.COLUMNS, Shape.ROW)
        return line.startswith("|") or (
            "|" in line and not BULLET.match(line) and (is_in_a_table or self._is_header(at))
        )

    def _is_header(self, at: int) -> bool:
        following = self._line(at + 1).strip() or self._line(at + 2)
        return "|" in following and "-" in following and bool(_RULE.match(following))

    def _row(self, at: int) -> int:
        body = self.lines[at].strip().strip("|")
        if self._is_header(at):
            self._add(at, at + 1, body, Shape.COLUMNS, 0)
            self.context = self.context.led_by(((-1, body[:_LONGEST_TITLE]),))
            return at + 1
        return self._add(at, at + 1, body, Shape.ROW, 0)

    def _bullet(self, start: int, column: int) -> int:
        depth, end = _indent(self.lines[start]), self._end(start, inside_bullet=True)
        depth += 2 * max(0, self.lines[start].count("*", 0, column) - 1)  # as org-mode nests
        body = " ".join([self.lines[start][column:], *self.lines[start + 1 : end]])
        ticked = None
        if box := BOX.match(body):
            ticked, body = (box["tick"] or box["sign"] or " ") in "xX✓✔☑☒", body[box.end() :]
        self._add(start, end, body, Shape.BULLET, depth, ticked)
        self.context = self.context.led_by((*self._leads(depth), (depth, body[:300]))[-_DEEPEST:])
        return end

    def _paragraph(self, start: int) -> int:
        line, depth = self.lines[start].strip(), _indent(self.lines[start])
        if re.fullmatch(r"={3,}|-{3,}", self._line(start + 1).strip()) and len(line) < 80:
            return self._heading(start, 1 if "=" in self.lines[start + 1] else 2, line)
        if not depth:
            labelled = _LABEL.fullmatch(line)
            if labelled and len(labelled[1].split()) <= 4:
                return self._heading(start, _LABEL_LEVEL, labelled[1])
            if line.startswith("**"):  # a bold run-in title ends the label above it
                self.context = _Context(tuple(h for h in self.context.headings if h[0] < _LABEL_LEVEL))
        end = self._end(start, inside_bullet=False)
        if is_unmarked_list(self.lines[start:end]):
            for at in range(start, end):
                self._add(at, at + 1, self.lines[at], Shape.PARAGRAPH, depth)
            return end
        body = " ".join(self.lines[start:end])
        self.context = self.context.led_by(self._leads(depth) if depth else ())
        self._add(start, end, body, Shape.PARAGRAPH, depth)
        if not depth and (body.rstrip("*_ ").endswith((":", "：")) or len(body) < _SHORT_LINE * 2):
            self.context = self.context.led_by(((-1, body[-300:]),))
        return end

    def _end(self, start: int, *, inside_bullet: bool) -> int:
        """Where an item's wrapped lines stop."""
        last = start
        while self._continues(self.lines[last].rstrip(), self._line(last + 1), inside_bullet):
            last += 1
        if last == start:
            while self._is_double_spaced(last, inside_bullet):
                last += 2
        return last + 1

    def _is_double_spaced(self, at: int, inside_bullet: bool) -> bool:
        """Whether this line breaks off in mid-sentence, and goes on in a lone line after one blank."""
        above, line = self.lines[at].rstrip(), self._line(at + 2)
        if self._line(at + 1).strip() or not self._continues(above, line, inside_bullet):
            return False
        if self._line(at + 3).strip() or above.rstrip('*_`)"”').endswith((*_STOPS, ":", "：")):
            return False
        hangs = inside_bullet and line[0].isspace()
        return bool(DANGLING.search(above[-10:])) or (
            len(above) >= _SHORT_LINE and (hangs or line.lstrip()[0].islower())
        )

    @staticmethod
    def _continues(above: str, line: str, inside_bullet: bool) -> bool:
        """Whether a line is the wrapped rest of the line above."""
        if any(start.match(line) for start in (_RULE, _HEADING, FENCE, BULLET, BOX)) or line.lstrip().startswith(
            ("|", "<!--")
        ):
            return False
        if above.endswith("-->") or line.strip() == "-->" or (_SYMBOL.match(line) and _SYMBOL.match(above)):
            return False
        if line[0].isspace() and (inside_bullet or _indent(line) != _indent(above)):
            return True
        if (label := _LABEL.match(line)) and (len(label[1].split()) <= 3 or label.end() == len(line)):
            ended = above.endswith(_STOPS) or len(above) < _SHORT_LINE or _LABEL.match(above)
            return not (ended or inside_bullet or line.startswith("**"))
        if len(above) < _SHORT_LINE and (inside_bullet or _LABEL.match(above)):
            return inside_bullet and not above.endswith(_STOPS)
        # Two whole sentences on two lines are two notes.
        return not (above.endswith(_STOPS) and (line.rstrip().endswith(_STOPS) or len(above) < _SHORT_LINE))

    def _line(self, at: int) -> str:
        return self.lines[at] if at < len(self.lines) else ""

    def _leads(self, depth: int) -> tuple[tuple[int, str], ...]:
        return tuple([lead for lead in self.context.leads if lead[0] < depth])

    def _add(self, start: int, end: int, body: str, shape: Shape, depth: int, ticked: bool | None = None) -> int:
        if (spaced := " ".join(body.split())) != body:  # or a long list would be in memory once more
            body = spaced
        if body:
            leads = self._leads(depth)
            headings = tuple([title for _, title in self.context.headings])
            text, key = "\n".join(self.raw[start:end]), content_key(body, ticked)
            lead = leads[-1][1] if leads else ""
            self.items.append(Item(start + 1, end, text, body, key, shape, depth, headings, lead, ticked))
        return end


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def items_in(fragment: str) -> list[Item]:
    return [item.moved(line) for line, block in parse_prose(fragment) for item in block.items]
