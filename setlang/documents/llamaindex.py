"""LlamaIndex embeds a text under its metadata, and stores the two apart."""

from collections.abc import Sequence

from setlang.algebra.arrays import Rows
from setlang.engine.cells import fields_in
from setlang.stores.protocol import Store

_COLUMN = "metadata_"


def as_embedded(store: Store, rows: Rows) -> Sequence[str]:
    """The rows' texts as its usual templates put them to the model, or none if the store is not one of its tables."""
    if _COLUMN not in store.traits.columns:
        return []
    return list(map(_with_metadata, store.keys_at(rows), store.column_at(_COLUMN, rows)))


def _with_metadata(text: str, cell: str) -> str:
    node = fields_in(str(fields_in(cell).get("_node_content")))
    metadata, excluded = node.get("metadata"), node.get("excluded_embed_metadata_keys")
    if not isinstance(metadata, dict) or not isinstance(excluded, list):
        return text
    heading = "\n".join(f"{name}: {value}" for name, value in metadata.items() if name not in excluded)
    return f"{heading.strip()}\n\n{text}".strip()
