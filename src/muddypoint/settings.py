"""What to summarize with. Light enough for the CLI to import before it parses its arguments."""

from dataclasses import dataclass

from muddypoint.errors import MuddypointError

# Each module has a `load(settings, model) -> System`, and is imported only when it is asked for.
SYSTEM_MODULES = {
    "default": "muddypoint.summarizer.default",
    **dict.fromkeys(
        ("lexrank", "phrasesum", "sequencesum", "simsum", "cdsum"), "muddypoint.research.paper.systems"
    ),
}
SYSTEM_NAMES = tuple(SYSTEM_MODULES)


@dataclass(frozen=True, slots=True)
class Settings:
    """`model` and `encoder` are folders; None means the shipped model and the downloaded encoder."""

    system: str = "default"
    model: str | None = None
    encoder: str | None = None
    bullets: int = 5

    def __post_init__(self) -> None:
        if self.system not in SYSTEM_NAMES:
            raise MuddypointError(f"system must be one of {', '.join(SYSTEM_NAMES)}; got {self.system!r}")
        if not isinstance(self.bullets, int) or self.bullets < 1:
            raise MuddypointError(f"bullets must be a whole number of at least 1; got {self.bullets!r}")
