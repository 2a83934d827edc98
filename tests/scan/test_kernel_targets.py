import pytest

from setlang.scan import kernel

X86 = "x86_64-unknown-linux-gnu"


@pytest.mark.parametrize(
    ("target", "instruction"),
    [
        (kernel.Target("aarch64-unknown-linux-gnu"), "smull"),
        (kernel.Target("arm64-apple-macosx", "apple-m1"), "smull"),
        (kernel.Target(X86, "x86-64"), "pmaddwd"),
        (kernel.Target(X86, "znver4", "+avx512bw"), "vpdpwssd"),
    ],
)
def test_llvm_finds_each_processors_instruction(target, instruction):
    kernel.binding.initialize_all_targets()
    kernel.binding.initialize_all_asmprinters()
    module, machine = kernel.prepared(target)
    assert instruction in machine.emit_assembly(module) and machine.emit_object(module)
