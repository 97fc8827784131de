"""The base of every stored part of a model."""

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


class Part(pydantic.BaseModel, frozen=True, arbitrary_types_allowed=True):
    pass
