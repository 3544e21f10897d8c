"""What the record is made of today."""

from dataclasses import dataclass

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.identity import Identity
from trimreview.checkout.load import files_left_out
from trimreview.config.model import Config, Role
from trimreview.model.decision import Decision
from trimreview.review.seen import SeenDecisions

_ROLES = (Role.HANDOFF, Role.TASKS, Role.ARCHIVE, Role.MEMORY, Role.SUMMARIES)
FilesBySeat = dict[str, dict[Role, list[str]]]


def searched_files(checkout: Checkout) -> FilesBySeat:
    config = checkout.config
    files = list(filter(config.listing, checkout.files))
    return {seat.name: {role: config.files_of(seat, role, files) for role in _ROLES} for seat in config.seats}


@dataclass(frozen=True)
class Overview:
    identity: Identity
    config: Config
    searched: FilesBySeat
    left_out: dict[str, Role]  # files that look like part of it
    decided_elsewhere: list[Decision]

    @classmethod
    def of(cls, checkout: Checkout) -> "Overview":
        config, files = checkout.config, checkout.files
        return cls(
            Identity.of(checkout.repo),
            config,
            searched_files(checkout),
            files_left_out(checkout.repo, checkout.history, config, files),
            SeenDecisions(checkout).unseen(),
        )

    @property
    def described(self) -> FilesBySeat:
        """For a reader, who also wants to see the handoff of a seat that has none today."""
        seats = {}
        for seat in self.config.seats:
            roles = self.searched[seat.name]
            absent = [f"{pattern} (not there today)" for pattern in seat.patterns.get(Role.HANDOFF, ())]
            seats[seat.name] = roles | {Role.HANDOFF: roles[Role.HANDOFF] or absent}
        return seats
