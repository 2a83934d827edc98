"""Any value as the text of a cell."""

import json
from typing import Any

GAPS = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>"])


def text_of(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, bool | list | dict) else str(value)
