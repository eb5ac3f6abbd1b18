"""What a language knows of the way that assistants write."""

from abc import ABC, abstractmethod
from collections.abc import Sequence


class ReplyRules(ABC):
    @abstractmethod
    def sentences(self, reply: str) -> list[str]:
        """What a reply says, without its markup, greetings, apologies and sign-off, unless that is all that it has."""

    @abstractmethod
    def clauses(self, sentence: str) -> list[str]:
        """The parts that a sentence joins as equals."""

    @abstractmethod
    def yes_or_no(self, sentence: str) -> bool | None:
        """Which of the two a sentence opens with, if either."""

    @abstractmethod
    def forces(self, sentence: str) -> dict[str, str]:
        """How strongly a sentence binds or promises: each force that it has, with the modal verb and its main verb.

        The forces are required, advised, certain, open and allowed.
        """

    @abstractmethod
    def periods(self, sentence: str) -> dict[str, str]:
        """How often something happens or is paid: each period, with the words that give it."""

    @abstractmethod
    def limits(self, sentence: str) -> list[str]:
        """The words that narrow a statement or a name, or set it a condition: "partly", "unless", the "New" of York."""

    @abstractmethod
    def condition(self, sentence: str) -> str | None:
        """The clause that a promise is made to depend on. A mere "if" is too often advice for another case to count."""

    @abstractmethod
    def joins_list(self, words: Sequence[str]) -> bool:
        """Whether the things on either side of these words are items of one list."""

    @abstractmethod
    def is_name(self, word: str) -> bool:
        """Whether a word is a proper name wherever it stands."""

    @abstractmethod
    def offers_choice(self, question: str) -> bool:
        """Whether the question names the possible answers itself."""

    @abstractmethod
    def asks_for_order(self, question: str) -> bool:
        """Whether the order of a reply's lines is part of its answer."""

    @abstractmethod
    def pleads_ignorance(self, sentence: str) -> bool:
        """Whether it says that the answer is not known."""

    @abstractmethod
    def asks_for_fact(self, question: str, replies: Sequence[str]) -> bool:
        """Whether the exchange is about a fact with a short answer, and not about a decision or the asker's case."""
