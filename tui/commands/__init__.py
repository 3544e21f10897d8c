"""The review's keys. The help, the palette, the messages and the manual all come from these entries."""

from textual.binding import Binding
from textual.widget import AwaitMount

from trimreview.screens.pages import Page, help_fields
from trimreview.screens.review import ReviewScreen
from trimreview.tui.commands.deciding import DECIDE, sum_up, to_sign
from trimreview.tui.commands.key import Key, Keys, always
from trimreview.tui.commands.looking import LOOK
from trimreview.tui.commands.moving import MOVE
from trimreview.tui.commands.remotes import REMOTES
from trimreview.tui.keys import no_key


def show_help(review: ReviewScreen, _: None) -> AwaitMount:
    groups = {title: {key.name: key.meaning for key in keys} for title, keys in GROUPS.items()}
    essential = {name: BY_NAME[name].meaning for name in ESSENTIAL}
    return review.open(Page("Keys", list(help_fields(essential, groups))))


FINISH: Keys = (
    Key("sign_off", "o", "Sum up the review; y then signs it off", to_sign, sum_up),
    Key("help", "question_mark", "Show the keys", always, show_help),
    Key("quit", "q", "Quit, once every decision is committed", always, lambda review, _: review.app.exit()),
)
GROUPS = {"Decide": DECIDE, "Move": MOVE, "Look": LOOK, "Remotes": REMOTES, "Finish": FINISH}
BY_NAME = {key.name: key for keys in GROUPS.values() for key in keys}
ESSENTIAL = ("restore", "stale", "hand", "undo", "next", "evidence", "commits", "search", "sign_off")
YIELDING = ("hand", "commits")  # a config may be older than their keys
WRITING = {"sign_off", "list", *(key.name for key in (*DECIDE, *REMOTES))}
NOT_IN_PALETTE = {"down", "up", "older", "newer", "page_down", "page_up", "details_down", "details_up"}
DEFAULT_KEYS = {name: key.default for name, key in BY_NAME.items()}
# With priority, each key is dealt with before the next is read, so fast keys keep their order.
KEY_BINDINGS = [
    Binding(key.default or no_key(name), f"press({name!r})", priority=True, id=name) for name, key in BY_NAME.items()
]
