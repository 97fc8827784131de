"""A lesson with its vectors, encoded once for every part that learns from it."""

import zlib
from dataclasses import dataclass
from typing import Self

from muddypoint.learning.training.lessons import Lesson
from muddypoint.summarizer.encoding.encoder import Encoder
from muddypoint.summarizer.phrases.encoded import Encoded, start_encoding

# Many files name their column like this, so one group in seven is learned without its prompt.
_UNTELLING_PROMPTS = ("", "", "Response", "Q1")


@dataclass(frozen=True, slots=True, repr=False)
class Example:
    lesson: Lesson
    encoded: Encoded

    @classmethod
    def of(cls, lesson: Lesson, encoder: Encoder) -> Self:
        lot = zlib.crc32(" ".join(lesson.reference.key).encode())
        prompt = lesson.reference.prompt if lot % 7 else _UNTELLING_PROMPTS[lot % len(_UNTELLING_PROMPTS)]
        return cls(lesson, start_encoding(lesson.words, prompt, encoder)())
