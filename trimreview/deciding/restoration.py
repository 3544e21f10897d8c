"""What a planned restore will write."""

from collections.abc import Callable
from dataclasses import dataclass

from trimreview.config.caps import Cap, Use, broken_cap
from trimreview.formats import read_document
from trimreview.git.write.commit import Edit
from trimreview.model.finding import Finding
from trimreview.record.document import Document

DocumentChange = Callable[[Document], str]


@dataclass(frozen=True)
class Restoration:
    finding: Finding
    path: str
    action: str  # such as "adds it to TASKS.md"
    change: DocumentChange
    before: Document
    after: Document
    cap: Cap | None
    question: str  # what the operator must agree to first, apart from the cap
    words: str  # that it writes, as the operator would edit them

    @property
    def edit(self) -> Edit:
        return Edit(self.path, lambda text: self.change(read_document(self.path, text or "")))

    @property
    def cost(self) -> str:
        """Such as "49 → 51/50 lines"."""
        use = self.cap and self.cap.tightest(self.after)
        was = use and self.cap and next(old for old in self.cap.uses(self.before) if old.unit == use.unit)
        return "" if not use else f"still {use}" if str(was) == str(use) else f"{str(was).partition('/')[0]} → {use}"

    @property
    def cap_use(self) -> str:
        if not (self.cap and self.cost):
            return ""
        is_over = any(use.over for use in self.cap.uses(self.after))
        return f"{self.path}: {self.cost}{', which is over its cap' if is_over else ''}"

    @property
    def broken_cap(self) -> Use | None:
        return broken_cap(self.cap, self.before, self.after)
