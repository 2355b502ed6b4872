"""Every rule of who may see or do what. Outside a classroom everybody is the teacher."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from mdw.api.runs import Run, format_2_identity, identity
from mdw.classroom.room import TEACHER, Classroom
from mdw.config.models import own_code
from mdw.config.settings import Settings
from mdw.datasets.catalogue import KNOWN, is_published
from mdw.datasets.dataset import Dataset
from mdw.datasets.loading import BUILT_IN
from mdw.errors import MDWError

STUDENT_CAPS = {"layers": 16, "hidden": 64, "epochs": 200, "folds": 10}
STUDENT_FOLDS = 150  # queued at one time
STUDENT_SECONDS = 600  # of one worker's time, for one press of a button
SEEDS_PER_SEAT = 10  # a seat's repeats never reach its neighbour's seed
HOW_TO_SHARE = "The teacher can share it under “Link for the class”."


class NotShared(MDWError):
    """It reads the same whether or not the thing exists, and names only what was asked for."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what} is not shared with the class. {HOW_TO_SHARE}")


class DatasetCard(NamedTuple):
    """All that the rules need to know of a dataset."""

    name: str  # as it is listed
    identity: str
    public: bool
    format_2_identity: str


def card_of(name: str, dataset: Dataset) -> DatasetCard:
    return DatasetCard(
        name,
        identity(dataset),
        name in BUILT_IN or is_published(dataset),
        format_2_identity(dataset),
    )


def is_shared(room: Classroom, card: DatasetCard) -> bool:
    """A share is of one identity, so other data that takes over the name is private."""
    if room.shared_data.get(card.name) == card.format_2_identity != card.identity:
        room.shared_data[card.name] = card.identity  # shared in MDW 0.2
        room.save()
    return card.public or room.shared_data.get(card.name) == card.identity


def code_of(settings: Settings) -> list[str]:
    return own_code((settings.model, settings.degree_weight, settings.similarity))


@dataclass(frozen=True)
class Person:
    seat: int = TEACHER
    room: Classroom | None = None

    @property
    def limits(self) -> Classroom | None:
        """The classroom whose limits bind this person. Nothing binds the teacher."""
        return None if self.seat == TEACHER else self.room

    @property
    def owner(self) -> str:
        """Who a run was asked for by. No student of another class has the same."""
        return f"{self.limits.id}-{self.seat}" if self.limits else "teacher"

    @property
    def seed(self) -> int:
        return SEEDS_PER_SEAT * self.seat

    def has_seed(self, seed: int) -> bool:
        """Is it one that this person may train with?"""
        return not self.limits or seed // SEEDS_PER_SEAT == self.seat

    @property
    def is_teacher(self) -> bool:
        return not self.limits

    def require_teacher(self, action: str) -> None:
        if not self.is_teacher:
            raise MDWError(f"Only the teacher can {action}.")

    @property
    def may_vote(self) -> bool:
        """Are this person's guesses in the lessons counted?"""
        return bool(self.limits)

    @property
    def leads_vote(self) -> bool:
        """The teacher's page is projected, so it shows the class's guesses and takes none."""
        return bool(self.room) and not self.limits

    def may_name(self, name: str) -> bool:
        """May the person know of a dataset by this name? Only then is it even read for them."""
        room = self.limits
        return not room or name in KNOWN or name in BUILT_IN or name in room.shared_data

    def may_open(self, card: DatasetCard) -> bool:
        return not self.limits or is_shared(self.limits, card)

    def may_use(self, *values: str) -> bool:
        """These models, degree weights or similarities."""
        return not self.limits or set(own_code(values)) <= set(self.limits.shared_code)

    def runs_to_see(
        self, runs: list[Run], card_named: Callable[[str], DatasetCard | None]
    ) -> list[Run]:
        """A run holds a copy of its data and its code, so one must be allowed exactly those."""
        runs = list(filter(self.in_this_class, runs))
        if not self.limits:
            return runs

        @cache
        def identity_open(name: str) -> str | None:
            card = card_named(name) if self.may_name(name) else None
            return card.identity if card and self.may_open(card) else None

        def may_see(run: Run) -> bool:
            try:
                exact = identity_open(run.record.dataset) == run.record.identity
                return exact and self.may_use(*code_of(run.settings))
            except MDWError:  # a damaged run may be on any data
                return False

        return list(filter(may_see, runs))

    def in_this_class(self, run: Run) -> bool:
        """Did the teacher or a student with today's codes ask for it?"""
        if not self.room:
            return True
        askers = {owner.partition("-")[0] for owner in run.owners} or {"teacher"}
        return bool(askers & {"teacher", self.room.id})

    def could_mistake(self, run: Run) -> bool:
        """Is it another person's run with this student's seed?"""
        return bool(self.limits) and self.has_seed(run.settings.seed) and not self.asked_for(run)

    def asked_for(self, run: Run) -> bool:
        """A run from the command line has no owner, and is the teacher's."""
        return self.owner in (run.owners or {"teacher"})

    def may_resume(self, run: Run) -> bool:
        return not self.limits or self.asked_for(run)

    def may_cancel(self, waiting: set[str]) -> bool:
        """A run that these owners are waiting for."""
        return not self.limits or waiting == {self.owner}

    def bounds_for(self, name: str, low: float, high: float) -> tuple[float, float]:
        if not self.limits:
            return low, high
        return (self.seed, self.seed) if name == "seed" else (low, STUDENT_CAPS.get(name, high))

    def check_request(self, wanted: list[Settings], folds: int, seconds: float) -> None:
        """`folds` includes those that this person has queued already."""
        if not self.limits:
            return
        for settings in wanted:
            self.check_settings(settings)
        if folds > STUDENT_FOLDS:
            raise MDWError(f"In class you can queue {STUDENT_FOLDS} folds at a time, not {folds}.")
        if seconds > STUDENT_SECONDS:
            raise MDWError(
                f"In class one request may take {STUDENT_SECONDS // 60} minutes of a worker, and "
                f"this would take {seconds / 60:.0f}. Choose fewer epochs or folds, or a smaller "
                "dataset."
            )

    def check_settings(self, settings: Settings) -> None:
        if not self.may_use(*code_of(settings)):
            raise NotShared("That model or function")
        if not self.has_seed(settings.seed):
            raise MDWError(f"In class you train with your own seed, {self.seed}.")
        for choice in settings.candidates():  # a grid, or tuning, is no way round a cap
            for name, cap in STUDENT_CAPS.items():
                if choice.get(name, getattr(settings, name)) > cap:
                    raise MDWError(f"In class, {name} can be at most {cap}.")


def credited_seat(room: Classroom, run: Run) -> int | None:
    """Whose result a run is on the Class page. The seed only says whom to ask first."""
    seats = (run.settings.seed // SEEDS_PER_SEAT, TEACHER)
    return next((seat for seat in seats if Person(seat, room).asked_for(run)), None)
