"""The review's keys. The footer, the help, the palette, the messages and the manual all come from this list."""

import re
from collections.abc import Iterator

from textual.binding import Binding
from textual.keys import Keys, key_to_character

from trimreview.config.user import read_keys, user_config
from trimreview.errors import ConfigError

_SHOWN_AS = {
    "plus": "+",
    "minus": "-",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "escape": "esc",
    "space": "space",
    "tab": "tab",
    "enter": "enter",
}
_RESERVED = {"ctrl+c": "quit", "ctrl+p": "the palette", "ctrl+q": "quit", "ctrl+z": "suspend"}
_KEY_NAME = re.compile(rf"(?:(?:ctrl|shift|alt)\+)*(?:\w|{'|'.join(re.escape(key.value) for key in Keys)})")


def _key(name: str, keys: str, action: str, meaning: str, footer: str = "") -> Binding:
    # With priority, each key is dealt with before the next is read, so fast keys keep their order.
    return Binding(keys, action, footer or name, show=bool(footer), tooltip=meaning, priority=True, id=name)


KEYS = {
    "Decide": (
        _key("restore", "r", "restore", "Restore it: a task to the task list, a lesson to memory", "restore"),
        _key("in_place", "R", "restore(True)", "Put it back where it was"),
        _key("edit", "e", "edit", "Choose the destination, the owner or the words, then restore"),
        _key("whole", "W", "restore_whole", "Put back all that the trim took from the file or section"),
        _key("stale", "s", "stale", "Mark it stale, and its repeats too", "stale"),
        _key("close", "c", "close", "Close it, with evidence", "close"),
        _key("later", "L", "later", "Keep it for the next review"),
        _key("pin", "asterisk", "pin", "Pin it, so that any loss or weakening of it is a flag"),
        _key("ignore_section", "I", "ignore_section", "Never flag its section again"),
        _key("batch", "b", "batch", "Decide a whole section or trim at once"),
        _key("undo", "u", "undo", "Undo the last decision or sign-off", "undo"),
        _key("others", "E", "decided_elsewhere", "List what was decided away from this screen, and reopen it"),
    ),
    "Move": (
        _key("list", "l", "flag_list", "List the flags, to go to one or decide several", "list"),
        _key("next", "n", "flag(1)", "Next open flag, from the trim with the likeliest loss", "next"),
        _key("previous", "p", "flag(-1)", "Previous open flag"),
        _key("notice", "N", "notice(1)", "Next notice"),
        _key("previous_notice", "P", "notice(-1)", "Previous notice"),
        _key("cleared", "x", "cleared", "List the flags that the model cleared"),
        _key("down", "down,j", "item(1)", "Next deleted item, flagged or not"),
        _key("up", "up,k", "item(-1)", "Previous deleted item"),
        _key("older", "right,tab", "trim(1)", "Next trim"),
        _key("newer", "left,shift+tab", "trim(-1)", "Previous trim"),
        _key("page_down", "pagedown,space", "page(1)", "Scroll the diff down"),
        _key("page_up", "pageup", "page(-1)", "Scroll the diff up"),
        _key("details_down", "J,shift+down", "detail(1)", "Scroll the details down"),
        _key("details_up", "K,shift+up", "detail(-1)", "Scroll the details up"),
    ),
    "Look": (
        _key("evidence", "v,enter", "evidence", "Open the evidence in its file"),
        _key("search", "slash", "search", "Search the whole record"),
        _key("zoom", "Z", "zoom", "Zoom the details, then the diff, then neither"),
        _key("fold", "z", "fold", "Unfold or fold the unchanged text and the commit message"),
        _key("open_only", "f", "open_only", "Show only the trims with open flags, or all"),
        _key("place", "t", "seat", "Show one place or seat, or all"),
        _key("range", "d", "range", "Change the range"),
        _key("back", "escape", "back", "Clear the zoom and the filters, and go back to the first range"),
        _key("record", "i", "record", "The files searched, their caps, and any problems"),
        _key("add", "plus", "add_file", "Add a file that was left out of the record, or memory outside git"),
        _key("audit", "a", "audit", "Audit the whole history"),
        _key("second_opinion", "A", "second_opinion", "Set up a second opinion from your own model"),
        _key("theme", "T", "app.switch_theme", "Switch between the light and dark themes"),
    ),
    "Remotes": (
        _key("fetch", "G", "fetch", "Fetch every repository"),
        _key("fast_forward", "F", "fast_forward", "Fast-forward the branches that are behind"),
        _key("push", "U", "push", "Push the decisions, and ask first if other commits would go too"),
    ),
    "Finish": (
        _key("sign_off", "o", "sign_off", "Sum up the review; y then signs it off", "sign off"),
        _key("help", "question_mark", "help", "Show the keys", "help"),
        _key("quit", "q", "app.quit", "Quit, once every decision is committed", "quit"),
    ),
}
BY_NAME = {str(binding.id): binding for group in KEYS.values() for binding in group}
ESSENTIAL = ("restore", "stale", "close", "later", "undo", "next", "list", "sign_off")
WRITING_ACTIONS = {"sign_off", "flag_list", *(binding.action for binding in (*KEYS["Decide"], *KEYS["Remotes"]))}
_chosen: dict[str, list[str]] = {}  # by the operator's own config


def load_keymap() -> dict[str, str]:
    """Take on the keys of the operator's own config, and return them as Textual wants them."""
    _chosen.clear()
    _chosen.update({name: list(_as_names(name, keys)) for name, keys in read_keys(list(BY_NAME)).items()})
    taken = dict(_RESERVED)
    for name in sorted(BY_NAME, key=_chosen.__contains__):
        for each in keys_of(name):
            if (other := taken.setdefault(each, name)) != name:
                raise ConfigError(
                    f"{user_config()}: keys.{name}: {spelling(each)} is the key for {other}. Choose another."
                )
    return {name: ",".join(keys) for name, keys in _chosen.items()}


def _as_names(action: str, keys: tuple[str, ...]) -> Iterator[str]:
    for written in keys or [""]:
        if len(written) == 1:
            yield "comma" if written == "," else next(iter(Binding.make_bindings([(written, action)]))).key
        elif _KEY_NAME.fullmatch(written.lower()):
            yield written.lower()
        else:
            fix = 'Write a character, or a name such as "f2", "home" or "ctrl+r"'
            raise ConfigError(f"{user_config()}: keys.{action}: {written!r} is no key. {fix}.")


def keys_of(name: str) -> list[str]:
    return _chosen.get(name) or BY_NAME[name].key.split(",")


def key(name: str) -> str:
    """An action's first key, as Textual names it."""
    return keys_of(name)[0]


def shown(name: str) -> str:
    """The same, for a message."""
    return spelling(key(name))


def spelling(key: str) -> str:
    return "+".join(
        _SHOWN_AS.get(part) or ("+" not in key and key_to_character(part)) or part for part in key.split("+")
    )


def spellings(name: str) -> list[str]:
    return list(map(spelling, keys_of(name)))
