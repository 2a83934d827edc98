"""The scan's inner loop, as generic LLVM IR that is compiled for this processor when it is first needed.

It takes as many rows at a time as a vector register has lanes, and widens their codes to 16 bits once.
Each direction is multiplied with them in pairs of dimensions, for which LLVM picks the instruction.
"""

import ctypes
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding, ir

BYTE, SHORT, INT, LONG = map(ir.IntType, (8, 16, 32, 64))
FLOAT, POINTER = ir.FloatType(), ir.PointerType()
_ZERO = LONG(0)
# What is done with a direction's products.
SIGNED, SQUARED, LAST_SQUARED = 0, 1, 2

_ARRAYS = ("codes", "scales", "rows", "directions", "steps", "roles", "widened", "readings")
_SIZES = ("count", "stride", "width", "direction_count", "readings_stride")
_CACHE_LINE = 64
_ROWS_AHEAD = 32
_compiling = threading.Lock()


class Target(NamedTuple):
    triple: str
    cpu: str = ""
    features: str = ""

    @property
    def lanes(self) -> int:
        """How many 32-bit sums a register holds."""
        return 16 if "+avx512bw" in self.features else 8 if "+avx2" in self.features else 4


class Kernel(NamedTuple):
    lanes: int
    # Takes the addresses of `_ARRAYS` and then `_SIZES`. Each row of `readings` is a whole number of lanes.
    run: Callable[..., None]
    # Owns the machine code.
    engine: Any


class _Builder(ir.IRBuilder):  # type: ignore[misc]
    @contextmanager
    def loop(self, stop: Any, step: int = 1, start: Any = _ZERO) -> Iterator[Any]:
        """At least once."""
        before, body = self.block, self.append_basic_block()
        self.branch(body)
        self.position_at_end(body)
        index = self.phi(LONG)
        index.add_incoming(start, before)
        yield index
        following, after = self.add(index, LONG(step)), self.append_basic_block()
        index.add_incoming(following, self.block)
        self.cbranch(self.icmp_signed("<", following, stop), body, after)
        self.position_at_end(after)

    def at(self, array: Any, kind: Any, index: Any) -> Any:
        return self.gep(array, [index], source_etype=kind)

    def read(self, array: Any, kind: Any, index: Any, lanes: int | None = None) -> Any:
        return self.load(self.at(array, kind, index), align=1, typ=ir.VectorType(kind, lanes) if lanes else kind)

    def picked(self, first: Any, second: Any, places: Sequence[int]) -> Any:
        return self.shuffle_vector(first, second, ir.Constant(ir.VectorType(INT, len(places)), list(places)))

    def gathered(self, values: Sequence[Any]) -> Any:
        vector = ir.Constant(ir.VectorType(values[0].type, len(values)), None)
        for lane, value in enumerate(values):
            vector = self.insert_element(vector, value, INT(lane))
        return vector

    def intrinsic(self, name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.call(self.module.globals.get(name) or ir.Function(self.module, kind, name), arguments)

    def least(self, first: Any, second: Any) -> Any:
        return self.intrinsic("llvm.smin.i64", LONG, first, second)

    def prefetch(self, address: Any) -> None:
        # For reading, into every level of the cache, as data.
        self.intrinsic("llvm.prefetch.p0", ir.VoidType(), address, INT(0), INT(3), INT(1))

    def pair_products(self, first: Any, second: Any) -> Any:
        """The products of two vectors of 16-bit values, with each even one added to the next."""
        count = first.type.count
        products = self.mul(*(self.sext(vector, ir.VectorType(INT, count)) for vector in (first, second)))
        return self.add(*(self.picked(products, products, range(start, count, 2)) for start in (0, 1)))

    def lane_totals(self, vectors: list[Any]) -> Any:
        """Lane i of the result is the sum of all the lanes of vector i."""
        lanes, run = len(vectors), 1
        while len(vectors) > 1:
            # Alternate runs of lanes come from each of a pair, so that no shuffle has far to go.
            own = [lane if lane // run % 2 == 0 else lanes + lane for lane in range(lanes)]
            other = [lane + run if lane // run % 2 == 0 else lanes + lane - run for lane in range(lanes)]
            pairs = zip(vectors[::2], vectors[1::2])
            vectors, run = [self.add(self.picked(*pair, own), self.picked(*pair, other)) for pair in pairs], 2 * run
        return vectors[0]


def _module(lanes: int) -> ir.Module:
    module, chunk, floats = ir.Module(), 2 * lanes, ir.VectorType(FLOAT, lanes)
    signature = ir.FunctionType(ir.VoidType(), [POINTER] * len(_ARRAYS) + [LONG] * len(_SIZES))
    function = ir.Function(module, signature, "read")
    codes, scales, rows, directions, steps, roles, widened, readings, *sizes = function.args
    count, stride, width, direction_count, readings_stride = sizes
    build = _Builder(function.append_basic_block())
    sums = [build.alloca(ir.VectorType(INT, lanes)) for _ in range(lanes)]
    squares, output, fetched = build.alloca(floats), build.alloca(LONG), build.alloca(LONG)
    build.store(floats(None), squares)
    last = build.sub(count, LONG(1))
    rows_a_direction = build.udiv(build.add(LONG(lanes - 1), direction_count), direction_count)

    def row_at(place: Any) -> Any:
        """Past the end, the last row stands in."""
        return build.read(rows, LONG, build.least(place, last))

    def widened_at(column: Any, lane: int) -> Any:
        return build.add(build.mul(column, LONG(lanes)), LONG(lane * chunk))

    def fetch_ahead(first: Any) -> None:
        """Ask memory for a share of later rows with each direction, so that it is busy while they are multiplied."""
        start = build.load(fetched)
        stop = build.least(build.add(start, rows_a_direction), build.add(first, LONG(_ROWS_AHEAD + lanes)))
        build.store(stop, fetched)
        with build.if_then(build.icmp_signed("<", start, stop)), build.loop(stop, start=start) as place:
            row = build.at(codes, BYTE, build.mul(row_at(place), stride))
            with build.loop(stride, _CACHE_LINE) as offset:
                build.prefetch(build.at(row, BYTE, offset))

    build.store(LONG(_ROWS_AHEAD), fetched)
    with build.loop(count, lanes) as first:
        group = [row_at(build.add(first, LONG(lane))) for lane in range(lanes)]
        row_scales = build.gathered([build.read(scales, FLOAT, row) for row in group])
        starts = [build.at(codes, BYTE, build.mul(row, stride)) for row in group]
        with build.loop(width, chunk) as column:
            for lane, start in enumerate(starts):
                values = build.sext(build.read(start, BYTE, column, chunk), ir.VectorType(SHORT, chunk))
                build.store(values, build.at(widened, SHORT, widened_at(column, lane)), align=1)

        build.store(first, output)
        with build.loop(direction_count) as number:
            fetch_ahead(first)
            for total in sums:
                build.store(ir.VectorType(INT, lanes)(None), total)
            with build.loop(width, chunk) as column:
                direction = build.read(directions, SHORT, build.add(build.mul(number, stride), column), chunk)
                for lane, total in enumerate(sums):
                    values = build.read(widened, SHORT, widened_at(column, lane), chunk)
                    build.store(build.add(build.load(total), build.pair_products(values, direction)), total)
            totals = build.sitofp(build.lane_totals([build.load(total) for total in sums]), floats)
            products = build.fmul(
                build.fmul(totals, row_scales), build.gathered([build.read(steps, FLOAT, number)] * lanes)
            )
            build.store(build.fadd(build.load(squares), build.fmul(products, products)), squares)

            role = build.read(roles, BYTE, number)
            with build.if_then(build.icmp_signed("!=", role, BYTE(SQUARED))):
                lengths = build.intrinsic(f"llvm.sqrt.v{lanes}f32", floats, build.load(squares))
                reading = build.select(build.icmp_signed("==", role, BYTE(SIGNED)), products, lengths)
                build.store(reading, build.at(readings, FLOAT, build.load(output)), align=1)
                build.store(build.add(build.load(output), readings_stride), output)
                build.store(floats(None), squares)
    build.ret_void()
    return module


def host() -> Target:
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return Target(binding.get_process_triple(), binding.get_host_cpu_name(), features)


def prepared(target: Target) -> tuple[Any, Any]:
    """The module and the machine to compile it for."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_triple(target.triple).create_target_machine(
        target.cpu, target.features, opt=2, jit=True
    )
    module = binding.parse_assembly(str(_module(target.lanes)))
    passes = binding.create_new_function_pass_manager()
    # This turns the variables into registers.
    passes.add_sroa_pass()
    passes.run(module.get_function("read"), binding.create_pass_builder(machine, binding.PipelineTuningOptions()))
    return module, machine


def compiled(target: Target) -> Kernel:
    engine = binding.create_mcjit_compiler(*prepared(target))
    engine.finalize_object()
    # ctypes lets go of the GIL during the call.
    prototype = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(_ARRAYS), *[ctypes.c_int64] * len(_SIZES))
    return Kernel(target.lanes, prototype(engine.get_function_address("read")), engine)


@cache
def _for_host() -> Kernel:
    return compiled(host())


def kernel() -> Kernel:
    with _compiling:
        return _for_host()
