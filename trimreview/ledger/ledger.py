"""The decisions in force, and the one test of whether a decision applies to a trim."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cached_property

from trimreview.git.repo import Repo
from trimreview.git.trees import Files
from trimreview.ledger.files import read_decisions
from trimreview.model.decision import Action, Decision, SignedTrim, Start, Target
from trimreview.model.facts import Applied, Bearing
from trimreview.model.trim import GoneCommit, Trim

_OFTEN = 3  # stale marks in one section


@dataclass(frozen=True, eq=False)
class Ledger:
    decisions: tuple[Decision, ...] = ()  # oldest first
    problems: tuple[str, ...] = ()
    commits: Container[str] = ()  # of its branch
    files_at: Callable[[str], Container[str]] = lambda _: ()  # of any commit

    def about(self, trim: Trim, key: str) -> list[Applied]:
        """The decisions on an item with this key, newest first, and how each bears on this trim of it."""
        return [Applied(decision, self._bearing(decision, target, trim)) for decision, target in self.naming(key)]

    def naming(self, key: str) -> Sequence[tuple[Decision, Target]]:
        return self._by_key.get(key, ())

    def came_after(self, trim: Trim, decision: Decision) -> bool:
        """By the history or, on a branch that had not seen the decision, by the clock."""
        earlier = trim.commit.earlier if isinstance(trim.commit, GoneCommit) else self.files_at(trim.parent)
        if decision.path in earlier:
            return True
        # A rebase or squash of the decided trims may have given them new dates. A pin holds even so.
        decided: list[Target | SignedTrim] = [*decision.items, *decision.trims]
        has_new_dates = trim.commit.id in self.commits and any(each.commit not in self.commits for each in decided)
        return trim.commit.authored > decision.seconds + 1 and (decision.action is Action.PIN or not has_new_dates)

    def _bearing(self, decision: Decision, target: Target, trim: Trim) -> Bearing:
        if (target.commit, target.path) == (trim.commit.id, trim.path):
            return Bearing.REPEAT if target in decision.repeats else Bearing.ITSELF
        if self.came_after(trim, decision):
            return Bearing.EARLIER
        was_rewritten = target.commit not in self.commits and target.path == trim.path
        return Bearing.ITSELF if was_rewritten and target not in decision.repeats else Bearing.REPEAT

    @cached_property
    def in_force(self) -> list[Decision]:
        """The decisions and sign-offs that were not undone."""
        return [d for d in self.decisions if d.action is not Action.UNDO and d.name not in self.undone]

    @cached_property
    def undone(self) -> frozenset[str]:
        return frozenset(decision.undoes for decision in self.decisions)

    @cached_property
    def names_in_force(self) -> frozenset[str]:
        return frozenset(decision.name for decision in self.in_force)

    @cached_property
    def after_gaps(self) -> list[Decision]:
        """Those whose predecessor is missing, as when a rebase has dropped it."""
        numbers = {0, *(decision.sequence for decision in self.decisions)}
        return [decision for decision in self.decisions if decision.sequence and decision.sequence - 1 not in numbers]

    @cached_property
    def signoffs(self) -> list[Decision]:
        return [decision for decision in self.in_force if decision.action is Action.SIGNOFF]

    @cached_property
    def starts(self) -> list[Start]:
        """Undoing a sign-off never shortens the review."""
        return list(dict.fromkeys(decision.began for decision in self.decisions if decision.began))

    @property
    def has_begun(self) -> bool:
        return any(signoff.began for signoff in self.signoffs)

    @cached_property
    def _by_key(self) -> dict[str, list[tuple[Decision, Target]]]:
        found: dict[str, list[tuple[Decision, Target]]] = {}
        for decision in (each for each in reversed(self.in_force) if each.action is not Action.PIN):
            for target in (*decision.items, *decision.repeats):
                found.setdefault(target.key, []).append((decision, target))
        return found

    @cached_property
    def sections_let_go(self) -> frozenset[str]:
        """Those from which the operator keeps marking items stale, and has restored none."""
        sections: dict[Action, Counter[str]] = defaultdict(Counter)
        for decision in self.in_force:
            sections[decision.action].update({target.section for target in decision.items if target.section})
        often = (section for section, times in sections[Action.STALE].items() if times >= _OFTEN)
        return frozenset(often).difference(sections[Action.RESTORE])


def read_ledger(
    repo: Repo, head: str | None, commits: Container[str], files_at: Callable[[str | None], Files]
) -> Ledger:
    decisions, problems = read_decisions(repo, files_at(head))
    decisions.sort(key=lambda decision: (decision.sequence, decision.time, decision.name))
    return Ledger(tuple(decisions), tuple(problems), commits, files_at)
