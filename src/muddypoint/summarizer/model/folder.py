"""A model on disk: a folder with a manifest and a JSON file per part."""

import hashlib
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

import pydantic

from muddypoint.errors import MuddypointError

FORMAT_VERSION = 1
MANIFEST = "model.json"
SHIPPED = Path(__file__).parent / "shipped"
_LARGEST_PART = 200_000_000

P = TypeVar("P", bound=pydantic.BaseModel)


class _Version(pydantic.BaseModel):
    muddypoint_model: int


class Manifest(_Version):
    muddypoint_model: int = FORMAT_VERSION
    seed: int
    min_courses: int
    courses: int
    groups: int
    responses: int


@dataclass(frozen=True, slots=True)
class ModelFolder:
    path: Path

    @classmethod
    def open(cls, path: str | Path | None) -> Self:
        """None opens the shipped model."""
        folder = cls(SHIPPED if path is None else Path(path))
        if not (folder.path / MANIFEST).is_file():
            raise MuddypointError(
                f"{folder.path} is not a model: it has no {MANIFEST}; make one with `muddypoint train`"
            )
        version = folder.read("model", _Version).muddypoint_model
        if version > FORMAT_VERSION:
            raise MuddypointError(
                f"the model {folder.path} has format {version}, and this muddypoint reads up to "
                f"{FORMAT_VERSION}; upgrade muddypoint"
            )
        return folder

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for file in sorted(self.path.glob("*.json")):
            digest.update(file.read_bytes())
        return digest.hexdigest()[:16]

    def read(self, name: str, kind: type[P]) -> P:
        file = self.path / f"{name}.json"
        try:
            if file.stat().st_size > _LARGEST_PART:
                raise MuddypointError(f"{file} is over the limit of {_LARGEST_PART // 10**6} MB")
            return kind.model_validate_json(file.read_bytes())
        except OSError as error:
            raise MuddypointError(f"cannot read {file} ({error.strerror}); train the model again") from error
        except pydantic.ValidationError as error:
            raise MuddypointError(
                f"{file} is damaged ({error.errors()[0]['msg']}); train the model again"
            ) from error


def check_destination(path: Path) -> None:
    """Only an earlier model, with nothing else in its folder, may be replaced."""
    if not path.exists():
        return
    names = [file.name for file in path.iterdir()] if path.is_dir() else [path.name]
    if names and not (path.is_dir() and MANIFEST in names and all(name.endswith(".json") for name in names)):
        raise MuddypointError(f"{path} exists and is not a model; name a new folder with --out")
    if names:
        ModelFolder.open(path)


def write_model(path: Path, manifest: Manifest, parts: Mapping[str, pydantic.BaseModel]) -> None:
    """Every file is complete before the first one moves into place."""
    check_destination(path)
    try:
        path.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.resolve().parent) as scratch:
            for name, part in {**parts, "model": manifest}.items():
                (Path(scratch) / f"{name}.json").write_text(part.model_dump_json() + "\n", "utf-8")
            for name in [*parts, "model"]:
                shutil.move(Path(scratch) / f"{name}.json", path / f"{name}.json")
    except OSError as error:
        raise MuddypointError(f"cannot write the model to {path}: {error.strerror}") from error
