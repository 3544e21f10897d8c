"""Observe what became of an item, and put that into numbers. `weights.toml` says what each signal means."""

import math
from functools import cached_property

from trimreview.config.model import Role
from trimreview.judging import closure, elsewhere
from trimreview.judging.context import TrimContext
from trimreview.judging.cues import Cue, Sentence
from trimreview.judging.entry import Entry
from trimreview.judging.implied import find_implied_closure
from trimreview.judging.matching import COPY, GIST, Match
from trimreview.judging.task_fields import FIELDS, blocker_lines, field_cue, task_left_without, task_without_blocker
from trimreview.judging.verdict import Kind
from trimreview.judging.weakening import Weakening, find_survivor, find_weakening, is_reworded
from trimreview.judging.words import terms
from trimreview.record.items import Shape, own_ticket, tickets

_OWN_CUES = Cue.OWED | Cue.LESSON | Cue.REASON | Cue.GOAL
_MERE_REFERENCE = 6  # terms
_MANY_WORDS = 20


class Observed:
    """One item against the record. The score and its explanation both come from this."""

    def __init__(self, match: Match, context: TrimContext) -> None:
        self.match, self.context = match, context
        self.survivor = find_survivor(match, context)
        self._stakes = [(stake(part.sentence, part.kind, match, context), part) for part in match.parts]
        risks = ((sure * (1 - part.covered), part) for sure, part in self._stakes)
        self._risk, self.worst = max(risks, key=lambda each: (each[0], each[1].kind is not Kind.STATE))

    def signals(self, *, is_elsewhere: bool) -> dict[str, float]:
        """Each runs from 0 to 1. `is_elsewhere` is slow to find out, so the caller says whether it is known."""
        match, context, survivor = self.match, self.context, self.survivor
        item, parts = match.item, match.parts
        telling = [part for part in parts if len(part.sentence.terms) > 2] or parts
        mattering = [part for sure, part in self._stakes if sure]
        in_the_file = context.after_terms.among(match.terms)
        stands_alone = 0 if context.changed_paths or self.closure else 1 / (1 + len(context.added) / 10)
        is_accounted_for = is_elsewhere or self.closure or self.ticket_holders

        def gone(cue: int) -> float:
            if is_accounted_for or not match.reading.cues & cue:
                return 0
            return max((1 - part.covered for part in mattering if part.sentence.cues & cue), default=0)

        def share_with(cue: int) -> float:
            return sum(part.sentence.cues & (cue | Cue.OBLIGATION) == cue for part in parts) / len(parts)

        return {
            "at_stake": self._risk,
            "promised": gone(Cue.PROMISE),
            "deferred": gone(Cue.DEFERRED),
            "ordered": gone(Cue.IMPERATIVE),
            "explained": gone(Cue.REASON),
            "worst_sentence": max(1 - part.covered for part in telling),
            "left_the_file": max(1 - match.share(in_the_file, part.sentence.terms) for part in telling),
            "unmatched": 1 - match.covered,
            "not_in_the_file": 1 - match.share(in_the_file),
            "not_in_the_message": 1 - match.share(context.claimed_terms),
            "words_nowhere": min(1, math.log1p(len(match.absent)) / math.log(_MANY_WORDS)),
            "age": math.log1p(context.age(item)) / math.log1p(context.MOST_VERSIONS),
            "weakened": bool(self.weakening),
            "weakened_alone": bool(self.weakening) * stands_alone,
            "sense_changed": bool(self.weakening and self.weakening.is_exact),
            "closed": bool(self.closure),
            "ticket_lives": bool(self.ticket_holders and not self.weakening),
            "reworded": bool(survivor and not self.weakening and is_reworded(survivor)),
            "only_describes": not (mattering or self.weakening),
            "reads_as_done": share_with(Cue.DONE),
            "reads_as_state": share_with(Cue.STATE),
            "elsewhere": is_elsewhere,
        }

    @cached_property
    def closure(self) -> closure.Closure | None:
        match, context = self.match, self.context
        is_a_ticket = own_ticket(match.item) and len(match.parts) == 1 and not match.reading.cues & Cue.REASON
        if field_cue(match) or not (match.kind is Kind.OBLIGATION or is_a_ticket):
            return None
        return closure.find_closure(match, context) or find_implied_closure(match, context)

    @cached_property
    def weakening(self) -> Weakening | None:
        match, context = self.match, self.context
        if task := task_without_blocker(match, context):
            return Weakening(FIELDS[Cue.BLOCKER], Kind.OBLIGATION, is_exact=True, task=task)
        if cue := field_cue(match):
            is_lifted = cue == Cue.BLOCKER and closure.are_closed(tickets(match.item.body), context, match.reader)
            task = None if is_lifted else task_left_without(match, context)
            return Weakening(FIELDS[cue], Kind.OBLIGATION, is_exact=True, task=task) if task else None
        is_settled = self.closure or self.ticket_holders
        return find_weakening(self.survivor, context) if self.survivor and not is_settled else None

    @cached_property
    def unchecked_claim(self) -> Entry | None:
        """A passage which says that the thing was done, where the item asked for it to be checked."""
        match = self.match
        for claim in match.nearest[:1] if match.covered >= GIST and not self.closure else ():
            if closure.unchecked(match, claim.item.body) and closure.is_closed(claim, match.reader):
                return claim
        return None

    @cached_property
    def ticket_holders(self) -> list[Entry]:
        """A task's heading is its ticket, and so is a handoff's note that says little more than the task does."""
        match, context = self.match, self.context
        named = tickets(match.item.body)
        holders = context.record.going_by(named[0]) if named else []
        if match.item.shape is Shape.HEADING or not holders:
            return holders
        if context.role is not Role.HANDOFF or len(named) > 1 or any(e.role is not Role.TASKS for e in holders):
            return []
        task = holders[0].terms.union(*map(terms, context.lines_under(holders[0])))
        return holders if len(match.terms) <= _MERE_REFERENCE or match.share(task) >= COPY else []

    @cached_property
    def vanished(self) -> tuple[str, ...]:
        """The clauses that went from its later version, or else the sentence that matters most."""
        if self.weakening and self.weakening.task:
            return tuple(blocker_lines(self.match.item, self.match.reader)) or (self.match.item.body,)
        return self.survivor.clauses if self.survivor and self.is_weakened else (self.worst.sentence.text,)

    @property
    def is_weakened(self) -> bool:
        return bool(self.weakening or (self.survivor and self.survivor.runs and not self.unchecked_claim))

    @cached_property
    def trail(self) -> elsewhere.Trail | None:
        wanted = terms(" ".join(self.vanished)) & self.match.terms
        if self.survivor and self.is_weakened:
            wanted -= self.survivor.entry.terms
        return None if self.weakening and self.weakening.task else elsewhere.follow(self.match, wanted, self.context)

    @property
    def is_plain_loss(self) -> bool:
        """A promise to somebody, or a whole item that went in an edit which did nothing else."""
        may_be_done = self.context.changed_paths and self.worst.kind is not Kind.GOAL
        is_bare_cut = not (may_be_done or self.context.added) and self._risk > GIST
        return is_bare_cut or bool(self.worst.sentence.cues & Cue.PROMISE and not self.is_weakened)

    @property
    def is_elsewhere(self) -> bool:
        return bool(self.trail and self.trail.found)


def stake(sentence: Sentence, kind: Kind, match: Match, context: TrimContext) -> float:
    """How sure it is that a sentence matters."""
    cues = sentence.cues
    if len(sentence.terms) < 2 and len(match.sentences) > 1:
        return 0.0
    if kind is not Kind.STATE:
        sure = 0.5 if kind is Kind.OBLIGATION and cues & Cue.STATE and not cues & _OWN_CUES else 1.0
    elif cues & (Cue.STATE | Cue.PAST):
        sure = 0.0
    elif context.cueless:
        sure = 1.0
    else:  # a line of a task list or of memory may matter without saying so
        sure = 0.5 if match.setting.kind and not match.setting.stated and match.item.shape is not Shape.ROW else 0.0
    return sure / 2 if cues & Cue.DONE and not cues & Cue.UNDONE else sure
