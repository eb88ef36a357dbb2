"""Settings that a user names, checked against their schema."""

from collections.abc import Mapping
from typing import Any, TypeVar

import pydantic

from .errors import CoherenceError

S = TypeVar("S", bound=pydantic.BaseModel)


def configured(schema: type[S], owner: str, settings: Mapping[str, Any]) -> S:
    try:
        return schema(**settings)
    except pydantic.ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        known = ", ".join(schema.model_fields) or "none"
        raise CoherenceError(f"bad setting for {owner} ({faults}). Its settings: {known}") from None
