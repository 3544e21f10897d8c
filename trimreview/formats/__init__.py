"""File formats, and the one switch that picks a file's. No other package asks which format it has."""

from trimreview.formats.base import Format
from trimreview.formats.json.format import Json, JsonLines
from trimreview.formats.markdown.format import Markdown
from trimreview.formats.markdown.read import forget_blocks
from trimreview.formats.read_only import ReadOnly
from trimreview.formats.yaml.format import Yaml
from trimreview.record.document import Document

_MARKDOWN = Markdown()  # also plain text, and any ending that is not listed
_STRUCTURED = ("toml", "ini", "cfg", "xml", "html", "csv", "tsv", "json5", "jsonc")
_BY_ENDING: dict[str, Format] = {
    "json": Json(),
    **dict.fromkeys(("jsonl", "ndjson"), JsonLines()),
    **dict.fromkeys(("yaml", "yml"), Yaml()),
    **dict.fromkeys(_STRUCTURED, ReadOnly()),
}


def format_of(path: str) -> Format:
    return _BY_ENDING.get(_ending(path), _MARKDOWN)


def read_document(path: str, text: str) -> Document:
    return Document(path, text, format_of(path).parse)


def forget_parsed_text() -> None:
    """Free what makes the next version of a file quick to read."""
    forget_blocks()


def is_prose_file(path: str) -> bool:
    """Whether it is a document that may hold a copy of an item, even outside the record."""
    return _ending(path) in ("md", "markdown", "mdx", "txt", "rst")


def is_default_destination(path: str, *, allow_plain_text: bool) -> bool:
    """Whether a restore may add to it when the config names no destination."""
    return _ending(path) in ("md", "markdown") or (allow_plain_text and _ending(path) == "txt")


def is_writable(path: str) -> bool:
    return not isinstance(format_of(path), ReadOnly)


def can_be_archive(path: str) -> bool:
    return format_of(path) is _MARKDOWN


def _ending(path: str) -> str:
    _, dot, ending = path.rpartition(".")
    return ending.lower() if dot else ""
