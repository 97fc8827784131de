"""Finding the encoder's two files: in a folder, in the Hugging Face cache, or by one download."""

import os
from pathlib import Path
from typing import NamedTuple

from muddypoint.errors import MuddypointError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
FOLDER_VARIABLE = "MUDDYPOINT_ENCODER"
_NETWORK, _TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"


class EncoderFiles(NamedTuple):
    network: Path
    tokenizer: Path


def find_encoder(folder: str | None = None) -> EncoderFiles:
    folder = folder or os.environ.get(FOLDER_VARIABLE)
    if folder:
        return EncoderFiles(_in_folder(Path(folder), _NETWORK), _in_folder(Path(folder), _TOKENIZER))
    return EncoderFiles(_from_hub(_NETWORK), _from_hub(_TOKENIZER))


def _in_folder(folder: Path, name: str) -> Path:
    for path in (folder / name, folder / Path(name).name):
        if path.is_file():
            return path
    raise MuddypointError(
        f"the encoder folder {folder} has no {Path(name).name}; "
        f"copy {_NETWORK} and {_TOKENIZER} into it from huggingface.co/{REPOSITORY}"
    )


def _from_hub(name: str) -> Path:
    import huggingface_hub

    cached = huggingface_hub.try_to_load_from_cache(REPOSITORY, name)
    if isinstance(cached, str):
        return Path(cached)
    huggingface_hub.logging.set_verbosity_error()
    try:
        return Path(huggingface_hub.hf_hub_download(REPOSITORY, name))
    except Exception as error:  # The hub client passes on its HTTP library's errors, which vary by version.
        raise MuddypointError(
            f"the text encoder (23 MB) is not on this machine and could not be downloaded "
            f"({type(error).__name__}). Connect once, or copy {_NETWORK} and {_TOKENIZER} from "
            f"huggingface.co/{REPOSITORY} into a folder and name it with --encoder or ${FOLDER_VARIABLE}"
        ) from error
