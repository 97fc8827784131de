"""Finding an encoder's two files: in a folder, in the Hugging Face cache, or by one download."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from muddypoint.errors import MuddypointError

FOLDER_VARIABLE = "MUDDYPOINT_ENCODER"


@dataclass(frozen=True, eq=False)
class Release:
    """One revision of a model on the hub. `hashes` has the SHA-256 of its network, then of its tokenizer."""

    name: str
    repository: str
    revision: str
    hashes: dict[str, str]
    megabytes: int
    subfolder: str = ""


ENGLISH_ENCODER = Release(
    "english",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    megabytes=23,
)
MULTILINGUAL_ENCODER = Release(
    "multilingual",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
    },
    megabytes=480,
    subfolder="multilingual",
)
RELEASES = (ENGLISH_ENCODER, MULTILINGUAL_ENCODER)


class EncoderFiles(NamedTuple):
    network: Path
    tokenizer: Path


def find_encoder(folder: str | None = None, release: Release = ENGLISH_ENCODER) -> EncoderFiles:
    """With a folder, the hub is never asked."""
    folder = folder or os.environ.get(FOLDER_VARIABLE)
    paths = {
        name: _in_folder(Path(folder, release.subfolder), release, name)
        if folder
        else _from_hub(release, name)
        for name in release.hashes
    }
    for name, path in paths.items():
        if file_hash(path) != release.hashes[name]:
            raise MuddypointError(
                f"the encoder's file {path} is damaged or of another version. Delete it, and "
                + (f"copy {_sources(release)} again" if folder else "run again to download it")
            )
    return EncoderFiles(*paths.values())


def file_hash(path: Path) -> str:
    """SHA-256, computed again only when the file has changed."""
    status = path.stat()
    return _sha256(path, status.st_mtime_ns, status.st_size)


@cache
def _sha256(path: Path, modified: int, size: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _sources(release: Release) -> str:
    return f"{' and '.join(release.hashes)} from huggingface.co/{release.repository}/tree/{release.revision}"


def _in_folder(folder: Path, release: Release, name: str) -> Path:
    for path in (folder / name, folder / Path(name).name):
        if path.is_file():
            return path
    raise MuddypointError(
        f"the encoder folder {folder} has no {Path(name).name}; copy {_sources(release)} into it"
    )


def _from_hub(release: Release, name: str) -> Path:
    import huggingface_hub

    cached = huggingface_hub.try_to_load_from_cache(release.repository, name, revision=release.revision)
    if isinstance(cached, str):
        return Path(cached)
    huggingface_hub.logging.set_verbosity_error()
    try:
        return Path(huggingface_hub.hf_hub_download(release.repository, name, revision=release.revision))
    except Exception as error:  # The hub client passes on its HTTP library's errors, which vary by version.
        raise MuddypointError(
            f"the {release.name} text encoder ({release.megabytes} MB) is not on this machine and could not "
            f"be downloaded ({type(error).__name__}). Connect once, or copy {_sources(release)} into "
            f"{Path('FOLDER', release.subfolder)} and name FOLDER with --encoder or ${FOLDER_VARIABLE}"
        ) from error
