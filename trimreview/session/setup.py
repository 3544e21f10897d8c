"""Edits that set trimreview up in a work tree. The operator commits them."""

from collections.abc import Sequence
from functools import partial

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.load import named_config
from trimreview.config.loading import CONFIG_NAME
from trimreview.config.model import Role
from trimreview.config.writing import format_config, with_archive, with_file
from trimreview.errors import Refused
from trimreview.git.write.commit import Edit, edit_work_tree
from trimreview.guard.hosts import HOOK_FILES, with_hooks


def write_config(checkout: Checkout, *, usual_caps: bool) -> str:
    """Write down what was detected, and return the file's text."""
    if checkout.repo.is_private:
        raise Refused(
            f"Nothing is added to a folder outside git. Its config is {named_config(checkout.repo) or CONFIG_NAME}."
        )
    if (checkout.repo.root / CONFIG_NAME).exists():
        raise Refused(f"{CONFIG_NAME} already exists. Edit it, or delete it to detect the record again.")
    text = format_config([with_archive(seat) for seat in checkout.config.seats], usual_caps=usual_caps)
    edit_work_tree(checkout.repo, [Edit(CONFIG_NAME, lambda _: text)])
    return text


def install_hooks(checkout: Checkout, hosts: Sequence[str]) -> list[str]:
    """Return the paths of their settings."""
    if checkout.repo.is_private:
        raise Refused("Nothing is added to a folder outside git. Install the hooks in the agents' repository.")
    edits = [Edit(HOOK_FILES[host][0], partial(with_hooks, host)) for host in dict.fromkeys(hosts)]
    edit_work_tree(checkout.repo, edits)
    return [edit.path for edit in edits]


def add_to_config(checkout: Checkout, path: str, role: Role) -> str:
    """List one more file, and say where. A record that was detected is written down with it."""
    repo, config = checkout.repo, checkout.config
    if named := named_config(repo):
        raise Refused(f"This review uses {named}. Add {path} to its {role} list there.")
    edit_work_tree(repo, [Edit(CONFIG_NAME, lambda text: with_file(text or "", config, path, role))])
    return f"{path} is now in {CONFIG_NAME}. Commit that file, so that the guard and other clones search it too."
