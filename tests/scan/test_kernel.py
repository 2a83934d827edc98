"""The one kernel is right for every processor that it is compiled for."""

import platform

import numpy as np
import pytest
from conftest import random_table

from setlang.scan import kernel
from setlang.scan.quantised import quantise
from setlang.scan.readings import PlainProjections, QuantisedProjections
from setlang.scan.scores import Projection

HOST = kernel.host()


class Wide(kernel.Target):
    """The code for the widest registers, which LLVM cuts down to the host's."""

    lanes = 16


TARGETS = {
    "host": HOST,
    "generic": kernel.Target(HOST.triple, "generic"),
    "haswell": kernel.Target(HOST.triple, "haswell", "+avx2"),
    "sixteen lanes": Wide(*HOST),
}


@pytest.fixture(params=TARGETS, autouse=True)
def target(request, monkeypatch, compiled={}):  # noqa: B006
    if request.param == "haswell" and (platform.machine() not in ("x86_64", "AMD64") or "+avx2" not in HOST.features):
        pytest.skip("this processor cannot run Haswell's code")
    if request.param not in compiled:
        compiled[request.param] = kernel.compiled(TARGETS[request.param])
    monkeypatch.setattr(kernel, "kernel", lambda: compiled[request.param])


@pytest.mark.parametrize("dim", [1, 7, 64, 65, 300])
@pytest.mark.parametrize("is_compiled", [True, False])
def test_readings_are_those_of_numpy(dim, is_compiled):
    quantised, generator = quantise(random_table(101, dim)[1]), np.random.default_rng(dim)
    blocks = [generator.normal(size=(count, dim)) for count in (1, 3, 0, 1, 17)]
    projections = [Projection(block, signed) for block, signed in zip(blocks, (True, False, False, False, False))]
    rounded = (
        QuantisedProjections(projections, quantised.codes.shape[1]) if is_compiled else PlainProjections(projections)
    )
    for rows in (np.arange(101), slice(3, 99), np.array([100]), generator.integers(101, size=37)):
        units = quantised.codes[rows, :dim] * quantised.scales[rows, None].astype(float)
        expected = [units @ blocks[0][0], *(np.linalg.norm(units @ block.T, axis=1) for block in blocks[1:])]
        assert (np.abs(rounded.read(quantised, rows) - expected).max(axis=1) <= 1.1 * rounded.errors + 2e-5).all()
    assert rounded.errors.max() < 6e-3
    with pytest.raises(IndexError):
        rounded.read(quantised, np.array([101]))


@pytest.mark.parametrize("dim", [512, 4096, 65_536])
def test_the_largest_sums_do_not_overflow(dim):
    quantised = quantise(np.array([np.ones(dim), -np.ones(dim)]))
    rounded = QuantisedProjections([Projection(np.full((1, dim), dim**-0.5), signed=True)], dim)
    assert rounded.read(quantised, np.arange(2))[0] == pytest.approx([1, -1], abs=rounded.errors[0] + 1e-5)
