"""What setlang notes in the Parquet and Feather files that it exports, so that they come back as they went."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

PARQUET = (".parquet", ".pq")
COLUMNAR = (*PARQUET, ".feather", ".arrow")
METADATA_KEY = b"setlang"


def exported_traits(path: Path) -> dict[str, Any]:
    """Empty for any other file. If it is damaged, its reader says so."""
    if path.suffix.lower() not in COLUMNAR or not path.is_file():
        return {}
    import pyarrow as pa
    from pyarrow import parquet

    with suppress(pa.ArrowException, OSError, ValueError, KeyError, TypeError), path.open("rb") as stream:
        schema = parquet.read_schema(stream) if path.suffix.lower() in PARQUET else pa.ipc.open_file(stream).schema
        return dict(json.loads(schema.metadata[METADATA_KEY]))
    return {}
