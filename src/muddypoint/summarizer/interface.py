"""What the Beam transforms and `muddypoint.summarize` need of a summarizer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sized
from functools import partial
from typing import Generic, Protocol, Self, TypeVar

from muddypoint.records import Group, Summary
from muddypoint.summarizer.blas import one_blas_thread

# A stage's result has a length, which Beam's counters add up.
Phrases = TypeVar("Phrases", bound=Sized)
Pairs = TypeVar("Pairs", bound=Sized)
Communities = TypeVar("Communities", bound=Sized)


class Files(Protocol):
    """A store has these methods. A write must be whole or not at all."""

    def read_bytes(self, name: str) -> bytes | None: ...

    def write_bytes(self, name: str, content: bytes) -> None: ...

    def delete(self, name: str) -> None: ...


class System(ABC, Generic[Phrases, Pairs, Communities]):
    @abstractmethod
    def extract(self, group: Group) -> Phrases: ...

    def start(self, group: Group) -> Callable[[], Phrases]:
        """`extract` in two halves, for a system that can work in the background between them."""
        return partial(self.extract, group)

    @abstractmethod
    def score(self, phrases: Phrases) -> Pairs: ...

    @abstractmethod
    def cluster(self, pairs: Pairs) -> Communities: ...

    @abstractmethod
    def represent(self, communities: Communities) -> Summary: ...

    def keeping_in(self, files: Files, folder: str) -> Self:
        """This system with a place for what would be costly to make twice. Most have no such thing."""
        return self

    def summarize(self, group: Group) -> Summary:
        with one_blas_thread():
            return self.represent(self.cluster(self.score(self.extract(group))))
