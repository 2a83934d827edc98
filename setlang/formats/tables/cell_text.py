"""Any value as the text of a cell."""

import json
from typing import Any

GAPS = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"])


def is_missing(value: object) -> bool:
    """How Python and pandas write a gap."""
    return (
        value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and value != value)
    )


def text_of(value: Any) -> str:
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, tuple | set | frozenset):
        value = list(value) if isinstance(value, tuple) else sorted(value, key=str)
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, bool | list | dict) else str(value)
