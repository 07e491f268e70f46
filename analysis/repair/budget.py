"""The search is bounded by work and not by time, so that every machine gives the same answer."""

from concurrent.futures import CancelledError
from dataclasses import dataclass
from threading import Event


@dataclass(slots=True)
class Budget:
    """Work is counted in statements and actions replayed."""

    stop: Event | None = None
    used: int = 0
    limit: int = 0

    def spend(self, work: int) -> None:
        self.used += work
        if self.stop and self.stop.is_set():
            raise CancelledError

    @property
    def is_spent(self) -> bool:
        return self.used >= self.limit
