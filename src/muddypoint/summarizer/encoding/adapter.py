"""A small learned change to an encoder's weights (LoRA), which tunes it to students' answers."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from muddypoint.arrays import Floats
from muddypoint.errors import MuddypointError

# Per matrix, two thin ones whose product is added to it.
Factors = Mapping[str, tuple[Floats, Floats]]


def read_changes(path: Path) -> Iterator[tuple[str, Floats]]:
    """Each matrix's name, and what to add to it."""
    try:
        tensors = {name: tensor.astype(np.float32) for name, tensor in load_file(path).items()}
    except (OSError, SafetensorError) as error:
        raise MuddypointError(f"{path} is damaged; train the model again") from error
    for name in sorted({name.rpartition(":")[0] for name in tensors}):
        yield name, tensors[f"{name}:up"] @ tensors[f"{name}:down"]


def write_adapter(path: Path, factors: Factors) -> None:
    sides = (
        (f"{name}:{side}", one)
        for name, pair in factors.items()
        for side, one in zip(("up", "down"), pair, strict=True)
    )
    save_file({name: np.ascontiguousarray(tensor, np.float16) for name, tensor in sides}, path)
