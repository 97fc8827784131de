"""What to evaluate, and which groups each fold holds out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from muddypoint.errors import MuddypointError
from muddypoint.learning.corpus.bio import is_bio, read_bio
from muddypoint.learning.corpus.reading import read_corpus
from muddypoint.learning.corpus.records import AnnotatedGroup
from muddypoint.records import GroupKey
from muddypoint.research.evaluation.outside import Outside, read_summaries
from muddypoint.research.paper.similarity.wordnet import find_wordnet
from muddypoint.research.paper.systems import RECIPES, Model
from muddypoint.settings import EMBEDDED_SYSTEM_NAMES, LLM, SYSTEM_NAMES, Settings
from muddypoint.summarizer.encoding.files import find_encoder
from muddypoint.summarizer.model.folder import SHIPPED, ModelFolder
from muddypoint.summarizer.systems import prepare

_USUAL_FOLDS = 5
_USUAL_MIN_COURSES = 3


@dataclass(frozen=True, slots=True)
class Options:
    """The options of `muddypoint evaluate`. `folds` is a number, "course" or "lecture".

    `llm` says how to reach the model, if "llm" is among the systems.
    """

    systems: tuple[str, ...] = ()
    courses: tuple[str, ...] = ()
    folds: str | None = None
    model: str | None = None
    summaries: tuple[str, ...] = ()
    rich_features: bool = False
    seed: int = 0
    min_courses: int | None = None
    encoder: str | None = None
    llm: Settings | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    """What each worker needs to know. With a `model` there are no folds, and nothing is trained."""

    systems: tuple[str, ...]
    parts: frozenset[str]
    phrases_only: bool
    folds: dict[GroupKey, int] = field(repr=False)
    model: str | None
    seed: int
    min_courses: int
    encoder: str | None

    def given_model(self) -> Model:
        return Model.read(ModelFolder.open(self.model), self.parts, self.encoder)


@dataclass(frozen=True, slots=True, repr=False)
class Evaluation:
    groups: list[AnnotatedGroup]
    outside: list[Outside]
    plan: Plan
    protocol: str
    llm: Settings | None = None

    @classmethod
    def of(cls, corpus: str | Path, options: Options) -> Self:
        """Everything that can be checked before the work starts is checked here."""
        phrases_only = is_bio(corpus)
        _check(options, phrases_only)
        groups = _of_courses(read_bio(corpus) if phrases_only else read_corpus(corpus), options.courses)
        keys = [group.group.key for group in groups]
        outside = read_summaries(options.summaries, keys)
        everything = not (phrases_only or (outside and not options.model))
        systems = tuple(
            s for s in EMBEDDED_SYSTEM_NAMES if s in options.systems or (everything and not options.systems)
        )
        parts = _parts(systems, phrases_only, options.rich_features)
        if "svm" in parts:
            _require_wordnet()
        if systems:
            find_encoder(options.encoder)
        folds, protocol = _folds(keys, options.folds) if parts and not options.model else ({}, "")
        min_courses = options.min_courses or _min_courses(folds)
        model = str(SHIPPED) if options.model == "shipped" else options.model
        plan = Plan(systems, parts, phrases_only, folds, model, options.seed, min_courses, options.encoder)
        if model:
            protocol = (
                f"The model {plan.given_model().id}. The figures are fair only if it was trained elsewhere."
            )
        elif folds:
            protocol += f", with --seed {options.seed} and --min-courses {min_courses}."
        protocol = protocol or "Nothing was trained."
        if LLM not in options.systems:
            return cls(groups, outside, plan, protocol)
        prepare(llm := options.llm or Settings(LLM))
        return cls(groups, outside, plan, f"{protocol} The language model is {llm.llm_model}.", llm)


def _check(options: Options, phrases_only: bool) -> None:
    if unknown := set(options.systems).difference(SYSTEM_NAMES):
        raise MuddypointError(f"system must be one of {', '.join(SYSTEM_NAMES)}; got {min(unknown)!r}")
    if options.folds not in (None, "course", "lecture") and not str(options.folds).isdecimal():
        raise MuddypointError(f"--folds must be lecture, course or a number; got {options.folds!r}")
    if options.model and (options.folds or options.rich_features or options.min_courses):
        raise MuddypointError(
            "--model is scored as it is: leave out --folds, --min-courses and --rich-features"
        )
    if phrases_only and (options.systems or options.summaries):
        raise MuddypointError(
            "BIO files hold no summaries to compare with: leave out --system and --summaries"
        )


def _of_courses(groups: list[AnnotatedGroup], courses: Sequence[str]) -> list[AnnotatedGroup]:
    known = sorted({group.group.key.course for group in groups})
    if unknown := set(courses).difference(known):
        raise MuddypointError(f"the corpus has no course {min(unknown)!r}; it has {', '.join(known)}")
    return [group for group in groups if group.group.key.course in (courses or known)]


def _require_wordnet() -> None:
    try:
        find_wordnet()
    except MuddypointError as error:
        raise MuddypointError(f"{error}. To do without it, name the other systems with --system") from None


def _parts(systems: Sequence[str], phrases_only: bool, rich_features: bool) -> frozenset[str]:
    needed = {part for s in systems for part in (RECIPES[s].parts if s in RECIPES else ("default",))}
    if phrases_only or rich_features:
        needed.add("tagger")
    return frozenset(needed | {"rich_tagger"} if rich_features else needed)


def _folds(keys: Sequence[GroupKey], choice: str | None) -> tuple[dict[GroupKey, int], str]:
    courses = len({key.course for key in keys})
    choice = choice or ("lecture" if courses == 1 else str(min(courses, _USUAL_FOLDS)))
    unit, width = ("lecture", 2) if choice == "lecture" else ("course", 1)
    numbers = {name: number for number, name in enumerate(sorted({key[:width] for key in keys}))}
    if len(numbers) < 2:
        advice = "use --folds lecture" if unit == "course" else "score a trained model with --model"
        raise MuddypointError(f"the corpus has only one {unit}, so none can be left out; {advice}")
    if choice == unit:
        return {key: numbers[key[:width]] for key in keys}, f"Leaving out each of {len(numbers)} {unit}s"
    if not 2 <= int(choice) <= courses:
        raise MuddypointError(
            f"--folds must be lecture, course or a number from 2 to the {courses} courses; got {choice!r}"
        )
    return {key: numbers[key[:width]] % int(choice) for key in keys}, f"{choice} folds of {courses} courses"


def _min_courses(folds: dict[GroupKey, int]) -> int:
    """As `train`, unless that would leave a fold without words. A fold's model is never stored."""
    trained_on = ({key.course for key in folds if folds[key] != fold} for fold in set(folds.values()))
    return _USUAL_MIN_COURSES if all(len(courses) >= _USUAL_MIN_COURSES for courses in trained_on) else 1
