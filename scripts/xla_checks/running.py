"""Compiles and runs a program with jaxlib's XLA, on the CPU."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from jaxlib import _hlo, _jax, xla_client
from jaxlib.mlir import ir, passmanager
from jaxlib.mlir._mlir_libs import _jax_mlir_ext
from jaxlib.mlir.dialects import stablehlo

_QUICK = {
    "xla_backend_optimization_level": 0,
    "xla_llvm_disable_expensive_passes": True,
    "xla_cpu_parallel_codegen_split_count": 1,
    "xla_cpu_use_fusion_emitters": False,
}


@cache
def _context() -> ir.Context:
    registry, context = ir.DialectRegistry(), ir.Context()
    _jax_mlir_ext.register_dialects(registry)
    context.append_dialect_registry(registry)
    context.load_all_available_dialects()
    stablehlo.register_dialect(context)
    stablehlo.register_stablehlo_passes()
    return context


@cache
def _client() -> xla_client.Client:
    return xla_client.make_cpu_client()


def read_program(file: Path) -> str | bytes:
    """As StableHLO, whichever of the targets the file is."""
    if file.suffix == ".mlir":
        return file.read_text()
    is_text = file.suffix == ".hlo"
    proto = (
        _hlo.hlo_module_from_text(file.read_text()).as_serialized_hlo_module_proto() if is_text else file.read_bytes()
    )
    return _jax.mlir.hlo_to_stablehlo(proto)


def _specialized(source: str | bytes, arguments: Sequence[np.ndarray]) -> str | bytes:
    """XLA compiles for fixed shapes, so StableHLO's own passes carry those of the arguments through the program."""
    module = ir.Module.parse(source, _context())
    [main] = (op for op in module.body.operations if op.sym_name.value == "main")
    if all(type.has_static_shape for type in (*main.type.inputs, *main.type.results)):
        return str(module)
    shapes = ["".join(f"{size}x" for size in argument.shape) for argument in arguments]
    types = ",".join(f"tensor<{shape}{type.element_type}>" for shape, type in zip(shapes, main.type.inputs))
    _run_passes(module, f"stablehlo-refine-arguments{{types='{types}'}}")
    if "@stablehlo.dynamic_" in str(module):  # JAX's custom calls, which only XLA's variant of those passes knows.
        return _jax.mlir.refine_polymorphic_shapes(str(module).encode(), True, True)
    _run_passes(module, "stablehlo-refine-shapes,func.func(stablehlo-canonicalize-dynamism)")
    return str(module)


def _run_passes(module: ir.Module, passes: str) -> None:
    passmanager.PassManager.parse(f"builtin.module({passes})", _context()).run(module.operation)


class XlaProgram:
    """It is compiled once for each set of shapes that it is called with. If `is_quick`, LLVM does not optimise it."""

    def __init__(self, source: str | bytes, is_quick: bool = False) -> None:
        self._source = source
        self._options = xla_client.CompileOptions()
        if is_quick:
            self._options.env_option_overrides = list(_QUICK.items())
        self._devices = xla_client.DeviceList(tuple(_client().local_devices()[:1]))
        self._compiled: dict[object, xla_client.LoadedExecutable] = {}

    def __call__(self, arguments: Sequence[np.ndarray]) -> list[np.ndarray]:
        shapes = tuple(argument.shape for argument in arguments)
        if shapes not in self._compiled:
            text = _specialized(self._source, arguments)
            self._compiled[shapes] = _client().compile_and_load(text, self._devices, self._options)
        buffers = self._compiled[shapes].execute_sharded(list(map(self._on_device, arguments)))
        return [np.array(own[0]) for own in buffers.disassemble_into_single_device_arrays()]

    def _on_device(self, array: np.ndarray) -> object:
        kind = SimpleNamespace(shape=array.shape, dtype=array.dtype, weak_type=False)
        placement = xla_client.GSPMDSharding(self._devices, _hlo.HloSharding.replicate())
        return xla_client.batched_device_put(
            kind, placement, [array.copy()], list(self._devices), True, enable_x64=True
        )
