"""What there is to say about a store."""

from typing import Any

import numpy as np

from setlang.stores import Store


def store_facts(store: Store) -> dict[str, Any]:
    with store.snapshot():
        first = store.rows_at(np.arange(min(len(store), 8)))
        facts = {
            "name": store.name,
            "rows": len(store),
            "dimensions": store.dim,
            "precision": str(store.vectors_at(first).dtype),
            "first keys": [key[:40] for key in store.keys_at(first)],
            "file": str(getattr(store, "path", "")),
            "encoder": store.traits.encoder,
            "columns": list(store.traits.columns),
            "remarks": list(store.traits.remarks),
        }
    return {name: fact for name, fact in facts.items() if fact}
