from pathlib import Path

import numpy as np
import pytest

import setlang


def test_where_takes_values_and_ranges():
    from setlang.stores import feed, native, protocol

    rows = feed.Batch(list("abcd"), np.eye(4) + 1, cells=[["1"], ["2.0"], ["N/A"], ["3"]])
    native.write(feed.Feed("test", [rows], traits=protocol.Traits(columns=["n"])), Path("s.setv"))
    ev = setlang.Evaluator("s.setv")
    for condition, words in {"[1, 2]": "ab", '"n/a"': "c", "3": "d"}.items():
        assert ev.eval(f'nearest(~{{}}, among=where("N", {condition}))').words == list(words)
    with pytest.warns(setlang.SetlangWarning, match="N/A"):
        assert ev.eval('nearest(~{}, among=where("n", min=2) & where("n", max=2.5))').words == ["b"]
