"""Branches, work trees, remotes and the inbox's list, as an operator would set them up."""

import json

from tests.support.commands import RECORD, Operator, handoff
from tests.support.workspace import Workspace


def begin(work: Workspace, *notes: str) -> Workspace:
    """A record whose handoff holds these notes."""
    work.commit({"HANDOFF.md": handoff(*notes), **RECORD})
    return work


def work_tree(work: Workspace, branch: str) -> Workspace:
    tree = Workspace(work.root.with_name(branch))
    work.git("worktree", "add", "-q", "-b", branch, str(tree.root))
    tree.clock = work.clock
    return tree


def on_branch(work: Workspace, branch: str, *notes: str) -> str:
    """Leave only these notes in the handoff of a new branch, which is not checked out afterwards."""
    work.git("switch", "-qc", branch)
    commit = work.commit({"HANDOFF.md": handoff(*notes)}, f"Trim on {branch}")
    work.git("switch", "-q", "main")
    return commit


def with_remote(work: Workspace) -> Workspace:
    """Give it an origin, and return an agent's clone of that."""
    origin = Workspace(work.root.with_name("origin.git"))
    work.git("clone", "-q", "--bare", ".", str(origin.root))
    work.git("remote", "add", "origin", str(origin.root))
    work.git("fetch", "-q")
    work.git("branch", "-qu", "origin/main")
    clone = origin.clone(work.root.with_name("agent"))
    clone.clock = work.clock
    return clone


def listed(*works: Workspace) -> Operator:
    operator = Operator(works[0])
    operator.do("repos", "add", *(str(work.root) for work in works))
    return operator


def inbox(operator: Operator, *options: str) -> dict:
    return json.loads(operator.run("inbox", "--format", "json", *options).out)


def open_by_ref(operator: Operator, *options: str) -> dict[str, int]:
    places = inbox(operator, *options)["places"]
    return {place["ref"].split("/", 2)[2]: place["open"] for place in places}


def first_id(operator: Operator) -> str:
    return next(flag["id"] for place in inbox(operator)["places"] for flag in place["flags"])
