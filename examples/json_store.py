"""A plug-in store, which reads a JSON object of words and their vectors.

With this in your package's pyproject.toml, `use "json://vectors.json"` opens it:

    [project.entry-points."setlang.stores"]
    json = "json_store:JsonStore"
"""

import json
from pathlib import Path

import numpy as np

from setlang.stores import Store


class JsonStore(Store):
    def __init__(self, url):
        self.name = url.removeprefix("json://")
        table = json.loads(Path(self.name).read_bytes())
        self._keys, self._vectors = list(table), np.array(list(table.values()), np.float32)
        self._rows = {key: row for row, key in enumerate(table)}

    @property
    def dim(self):
        return self._vectors.shape[1]

    def __len__(self):
        return len(self._keys)

    def find(self, keys):
        return np.array([self._rows.get(key, -1) for key in keys], np.int64)

    def keys_at(self, rows):
        return [self._keys[row] for row in rows]

    def vectors_at(self, rows):
        return self._vectors[rows]
