"""The key: which system, reader and item each code in the workbooks stands for."""

from pathlib import Path

import pydantic

from muddypoint.errors import MuddypointError

FORMAT = 1


class Trial(pydantic.BaseModel, frozen=True):
    """One summary before one reader. `item` numbers the study's items, and `half` is 1 or 2."""

    code: str
    reader: str
    group: str
    half: int
    system: str
    item: int
    question: str
    document: tuple[str, ...]


class _Versioned(pydantic.BaseModel, frozen=True):
    format: int


class Key(_Versioned, frozen=True):
    systems: tuple[str, str]
    scale: pydantic.PositiveInt
    seed: int
    trials: tuple[Trial, ...]

    def by_reader(self) -> dict[str, list[Trial]]:
        found: dict[str, list[Trial]] = {}
        for trial in self.trials:
            found.setdefault(trial.reader, []).append(trial)
        return found


def key_beside(folder: Path) -> Path:
    return Path(f"{folder.resolve()}.key.json")


def read_key(path: Path) -> Key:
    try:
        text = path.read_text("utf-8-sig", errors="replace")
        if (version := _Versioned.model_validate_json(text).format) > FORMAT:
            raise MuddypointError(
                f"{path} has key format {version}, and this muddypoint knows format {FORMAT}. "
                "Upgrade muddypoint."
            )
        return Key.model_validate_json(text)
    except OSError as error:
        raise MuddypointError(f"cannot read the key {path}: {error.strerror}. Name it with --key.") from None
    except pydantic.ValidationError:
        raise MuddypointError(f"{path} is not a key from `muddypoint study sheets`, or is damaged") from None
