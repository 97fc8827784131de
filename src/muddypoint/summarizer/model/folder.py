"""A model on disk: a folder with a manifest, a JSON file per part, and an adapter per encoder."""

import hashlib
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

import pydantic

from muddypoint.errors import MuddypointError
from muddypoint.summarizer.encoding.files import RELEASES, file_hash

FORMAT_VERSION = 2
MANIFEST = "model.json"
SHIPPED = Path(__file__).parent / "shipped"
_ADAPTER = ".safetensors"
_ENCODERS = [release.name for release in RELEASES]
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
        """Of these files, the shipped ones that stand in for missing ones, and the encoders."""
        own = _files(self.path)
        borrowed = [file for file in _files(SHIPPED) if file.stem in _ENCODERS and not self.has(file.stem)]
        hashes = [
            *map(file_hash, own + borrowed),
            *(one for release in RELEASES for one in release.hashes.values()),
        ]
        return hashlib.sha256("".join(hashes).encode()).hexdigest()[:16]

    def notice(self) -> str | None:
        """What a run with this model should tell its user."""
        if self.read("model", _Version).muddypoint_model == FORMAT_VERSION:
            return None
        return (
            f"The model {self.path.name} has format 1. It runs the paper's systems, but has none of the "
            "default summarizer's networks, so those come from the shipped model. Train it again."
        )

    def has(self, name: str) -> bool:
        return (self.path / f"{name}.json").is_file()

    def adapter(self, name: str) -> Path:
        path = self.path / f"{name}{_ADAPTER}"
        if not path.is_file():
            raise MuddypointError(f"{path} is missing; train the model again")
        return path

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


def _files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.suffix in (".json", _ADAPTER))


def check_destination(path: Path) -> None:
    """Only an earlier model, with nothing else in its folder, may be replaced."""
    if not path.exists():
        return
    names = [file.name for file in path.iterdir()] if path.is_dir() else [path.name]
    if names and not (path.is_dir() and MANIFEST in names and len(_files(path)) == len(names)):
        raise MuddypointError(f"{path} exists and is not a model; name a new folder with --out")
    if names:
        ModelFolder.open(path)


def write_model(
    path: Path, manifest: Manifest, parts: Mapping[str, pydantic.BaseModel], adapters: Mapping[str, Path]
) -> None:
    """Every file is complete before the first one moves into place. An earlier model's other files go."""
    check_destination(path)
    try:
        path.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.resolve().parent) as scratch:
            for name, part in {**parts, "model": manifest}.items():
                (Path(scratch) / f"{name}.json").write_text(part.model_dump_json() + "\n", "utf-8")
            for name, adapter in adapters.items():
                shutil.copyfile(adapter, Path(scratch) / f"{name}{_ADAPTER}")
            written = [shutil.move(file, path / file.name) for file in _files(Path(scratch))]
        for file in set(_files(path)).difference(written):
            file.unlink()
    except OSError as error:
        raise MuddypointError(f"cannot write the model to {path}: {error.strerror}") from error
