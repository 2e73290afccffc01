"""Models as JSON: read by named fields, under a format number.

A field that is added with a default needs no step. Any other change to a stored class needs one in `STEPS`.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from fairshot.errors import FairshotError

T = TypeVar("T")
_NUMBER = "fairshot_model"
# The first takes a model's fields from format 1 to format 2, and so on. Each is told which class the fields are of.
STEPS: list[Callable[[dict[str, Any], type], dict[str, Any]]] = []


class NewerModel(FairshotError):
    pass


def encode(model: object) -> bytes:
    return msgspec.json.encode(msgspec.to_builtins(model) | {_NUMBER: len(STEPS) + 1}, order="deterministic")


def decode(content: bytes | str, kind: type[T]) -> T:
    """A model without a number is of format 1."""
    fields = msgspec.json.decode(content, type=dict[str, Any])
    number = msgspec.convert(fields.get(_NUMBER, 1), int)
    if number > len(STEPS) + 1:
        raise NewerModel("That model was stored by a newer Fairshot. Upgrade to use it.")
    for step in STEPS[number - 1 :]:
        fields = step(fields, kind)
    return msgspec.convert(fields, kind)
