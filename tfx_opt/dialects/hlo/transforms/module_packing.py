"""Moves the functions of a `tf.XlaCallModule` out of its attribute, and back into it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from tfx_opt.analysis.calls import functions_reached
from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.hlo.transforms.call_module import (
    ENTRY,
    FROM_CALL_MODULE,
    MAIN,
    MODULE_ATTRIBUTES,
    VERSION,
    carry,
)
from tfx_opt.dialects.tf.ops.computed_effects import CALLS_HOST
from tfx_opt.ir import UNIT, DictAttr, IntegerAttr, Operation, SymbolRefAttr, SymbolTables
from tfx_opt.ir.symbols import rename_references, set_visibility, symbol_name

_HOST_CONFIG = "tf.backend_config"


class Unpacker:
    """Moves the symbols of carried modules into `host`. One whose name is taken gets the first free suffix."""

    def __init__(self, host: Module) -> None:
        self._host = host
        self._taken = set(host.body.symbols)
        self._suffixes: Counter[str] = Counter()

    def move_in(self, call: Operation, module: Module) -> Func:
        """Empty `module`, which `call` carried, and return what was its `@main`."""
        symbols = dict(module.body.symbols)
        names = {name: self._free_name(name, module) for name in symbols}
        rename_references(module, names)
        _name_host_functions(call, module)
        for name, symbol in symbols.items():
            symbol.set_attr("sym_name", names[name])
            if isinstance(symbol, Func):
                set_visibility(symbol, "private")
                symbol.set_attr(FROM_CALL_MODULE, UNIT)
            self._host.body.append(symbol)
        main = symbols[MAIN]
        assert isinstance(main, Func)
        return main

    def _free_name(self, stem: str, module: Module) -> str:
        name = stem
        while name in self._taken or (name != stem and name in module.body.symbols):
            name = f"{stem}_{self._suffixes[stem]}"
            self._suffixes[stem] += 1
        self._taken.add(name)
        return name


def pack(call: Operation, symbols: SymbolTables) -> None:
    """Serialize copies of the op's entry function and of those that it calls."""
    entry = symbols.resolve(call, call.attributes.get(ENTRY))
    if not isinstance(entry, Func) or entry.is_declaration:
        raise call.error(f"needs a module, or an '{ENTRY}' that names a function with a body")
    module = Module.empty()
    module.set_attrs((call.get_attr(MODULE_ATTRIBUTES, DictAttr) or DictAttr()).to_dict())
    for function in functions_reached([entry], symbols, stop_at=_calls_host):
        module.body.append(function.clone())
    for mesh in entry.parent.body.ops if entry.parent and _is_sharded(module) else ():
        if mesh.name == "sdy.mesh":
            module.body.append(mesh.clone())
    hosts = _number_host_functions(module)
    _make_main(module, entry.symbol)
    carry(call, module)
    call.remove_attr(ENTRY, MODULE_ATTRIBUTES, VERSION, CALLS_HOST)
    if hosts:
        call.set_attr("function_list", hosts)


def _is_sharded(module: Module) -> bool:
    """Shardings are kept as text, so the meshes that they name are not among a function's references."""
    functions = functions_in(module)
    ports = [each for function in functions for each in (*function.argument_attrs(), *function.result_attrs())]
    holders = [*ports, *[op.attributes for op in module.walk()]]
    return any(op.spec.dialect == "sdy" for op in module.walk()) or any("sdy.sharding" in each for each in holders)


def _make_main(module: Module, entry: str) -> None:
    names = {entry: MAIN}
    if entry != MAIN:  # Another function may have that name, and the entry's is now free.
        names[MAIN] = entry
    rename_references(module, names)
    for function in functions_in(module):
        name = symbol_name(function) or ""
        function.set_attr("sym_name", names.get(name, name))
        function.remove_attr(FROM_CALL_MODULE)
        set_visibility(function, "public" if name == entry else "private")


# A custom call runs a function of TensorFlow's. While it is serialized, it has that function's index in the op's list.


def _calls_host(op: Operation) -> bool:
    return op.name == "stablehlo.custom_call" and op.get_str("call_target_name") == "tf.call_tf_function"


def _host_calls(module: Module) -> Iterator[tuple[Operation, DictAttr]]:
    for op in filter(_calls_host, module.walk()):
        yield op, op.get_attr(_HOST_CONFIG, DictAttr) or DictAttr()


def _name_host_functions(call: Operation, module: Module) -> None:
    hosts = call.get_list("function_list", SymbolRefAttr) or []
    for op, config in _host_calls(module):
        fields = config.to_dict()
        index = fields.pop("called_index", None)
        if not isinstance(index, IntegerAttr) or index.value not in range(len(hosts)):
            raise call.error("carries a call of a TensorFlow function that is not in its 'function_list'")
        op.set_attr(_HOST_CONFIG, fields | {"called_func": hosts[index.value]})


def _number_host_functions(module: Module) -> list[SymbolRefAttr]:
    hosts: dict[SymbolRefAttr, int] = {}
    for op, config in _host_calls(module):
        fields = config.to_dict()
        host = fields.pop("called_func", None)
        if not isinstance(host, SymbolRefAttr):
            raise op.error(f"needs a 'called_func' in its '{_HOST_CONFIG}'")
        op.set_attr(_HOST_CONFIG, {**fields, "called_index": hosts.setdefault(host, len(hosts))})
    return list(hosts)
