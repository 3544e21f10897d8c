"""What has happened to an item since its trim, in a sentence."""

from trimreview.judging.verdict import Fate
from trimreview.model.decision import Action, Decision
from trimreview.model.facts import Recovered
from trimreview.model.finding import Alarm, Decided, Finding, HeldOutside, PartOf, Repeat, Shared, SignedOff


def note_on(finding: Finding) -> str:
    match finding.answer:
        case Decided(decision):
            return _decided(decision)
        case Recovered() as recovery:
            return _recovered(recovery)
        case Repeat(first):
            where = f" in {first.commit.id[:7]}" if first and first.is_committed else ""
            return f"It repeats a loss that is flagged{where}."
        case PartOf():
            return f"{finding.verdict.went_with}, which is one card."
        case Shared(branch, decision):
            return f"On {branch}, {_decided(decision)}" if decision else f"It is flagged on {branch}."
        case HeldOutside(path):
            return f"It is in {path}, which git does not track." if finding.is_notice else f"It is in {path}."
        case SignedOff():
            return "It was signed off."
    return _still_open(finding)


def opinion_on(finding: Finding) -> str:
    if not (opinion := finding.opinion):
        return ""
    stands = f" The flag stands, since {opinion.doubt}." if opinion.doubt and finding.alarm is Alarm.WORDS else ""
    return f"{opinion.why} ({opinion.fate}, {opinion.p:.0f}% chance of a loss){stands}".strip()


def _still_open(finding: Finding) -> str:
    facts = finding.facts
    cut_again = [repeat for repeat in finding.repeats if repeat.item.key != finding.item.key]
    if cut_again and finding.verdict.fate is Fate.WEAKENED:
        rest = "the rest of it went" if cut_again[-1].verdict.fate is Fate.LOST else "it was cut again"
        return f"In {cut_again[-1].trim.commit.id[:7]}, {rest}."
    if later := facts.latest(Action.LATER):
        return _decided(later.decision)
    if restores := facts.lapsed_restores:
        return f"{_decided(restores[0]).rstrip('.')} on {restores[0].when}, but that did not last."
    if facts.recovery and facts.recovery_lapsed:
        return f"{_recovered(facts.recovery)} A merge dropped it again."
    if pin := finding.pin:
        return f"{pin.who} {'pinned' if pin.action is Action.PIN else 'restored'} it on {pin.when}."
    if facts.gone_copy:
        return f"Its last copy has gone from {facts.gone_copy.path}."
    if finding.is_open and (finding.trim.is_gone or finding.alarm is Alarm.RAISED):
        return "An earlier review flagged it, and nobody has decided it."
    return ""


def _recovered(recovery: Recovered) -> str:
    where = f" in {recovery.path}" if recovery.path else ""
    return f"{recovery.commit[:7]} {'closed it' if recovery.closed else 'put it back'}{where}."


def _decided(decision: Decision) -> str:
    who = decision.who
    match decision.action:
        case Action.RESTORE:
            written = ", ".join(edit.path for edit in decision.edits if edit.wrote)
            return f"{who} restored it{f' to {written}' if written else ''}."
        case Action.CLOSE:
            return f"{who} closed it: {decision.evidence}"
        case Action.SIGNOFF:
            return f"{who} waived it at sign-off."
        case Action.UNREAD:
            return f"{who} let it go unread."
        case Action.LATER:
            return f"{who} kept it for the next review on {decision.when}."
    return f"{who} marked it stale."
