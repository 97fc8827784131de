"""The base of every stored part of a model."""

import base64
from typing import Annotated, Any

import numpy as np
import pydantic

from muddypoint.arrays import Floats


def _to_array(values: Any) -> Floats:
    """Rounded as it will be stored, so that a model behaves the same before and after saving."""
    try:
        array = np.asarray(values, np.float64).round(4).astype(np.float32)
    except TypeError as error:
        raise ValueError("must hold numbers") from error
    if not np.isfinite(array).all():
        raise ValueError("must hold finite numbers")
    return array


Weights = Annotated[
    Floats,
    pydantic.PlainValidator(_to_array),
    pydantic.PlainSerializer(lambda array: array.astype(np.float64).round(4).tolist()),
]


def _from_halves(values: Any) -> Floats:
    if isinstance(values, dict):
        try:
            values = np.frombuffer(base64.b64decode(values["float16"]), "<f2").reshape(values["shape"])
        except (KeyError, TypeError) as error:
            raise ValueError("must have float16 and shape") from error
    array = np.asarray(values, np.float16).astype(np.float32)
    if not np.isfinite(array).all():
        raise ValueError("must hold finite numbers")
    return array


def _to_halves(array: Floats) -> dict[str, Any]:
    return {"shape": array.shape, "float16": base64.b64encode(array.astype("<f2").tobytes()).decode()}


# For large arrays: a third of the size of Weights, and read ten times as fast.
PackedWeights = Annotated[Floats, pydantic.PlainValidator(_from_halves), pydantic.PlainSerializer(_to_halves)]


class Part(pydantic.BaseModel, frozen=True, arbitrary_types_allowed=True):
    pass
