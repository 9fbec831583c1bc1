"""A user's files of definitions, with which a model loses its custom ops as it is read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.tf.ops.tf_type import are_cast_compatible, drop_ref
from tfx_opt.dialects.tfr import Definition
from tfx_opt.dialects.tfr.signatures import SignatureError, op_name_for, signature_of, split, symbol_for
from tfx_opt.dialects.tfr.transforms.calling import attributes_for_call, inherited_from, is_marker
from tfx_opt.dialects.tfr.transforms.expansion import Expansion, expand
from tfx_opt.ir import Attribute, Builder, DiagnosticError, Operation, TensorType, Type, Value
from tfx_opt.ir.dialect import spec_for
from tfx_opt.ir.locations import NameLoc, node_name
from tfx_opt.ir.verifier import verify

OPERAND_TYPES, RESULT_TYPES = "_operand_types", "_result_types"
"""Where an importer notes the types of a node that has no OpDef."""


class Definitions:
    def __init__(self, files: Iterable[Module]) -> None:
        self._functions: dict[str, Definition] = {}
        self._expansions: dict[tuple[object, ...], Expansion] = {}
        for file in files:
            functions = [op for op in file.body.ops if isinstance(op, Definition)]
            if not functions:
                raise file.plain_error("this file of op definitions has no tfr.func")
            for function in functions:
                self._add(function)

    def _add(self, function: Definition) -> None:
        symbol = function.symbol
        known = self._functions.setdefault(symbol, function)
        if known is not function and not (function.is_declaration and known.type is function.type):
            raise function.plain_error(f"@{symbol} is defined twice").note(known.location, "here is the first")
        if function.is_declaration and not symbol.endswith("_"):
            error = function.plain_error(f"@{symbol} has no body")
            raise error.hint(f"to declare an op that is built in, name it @{symbol}_")
        if not function.is_declaration and symbol.startswith("tf__") and spec_for(op_name_for(symbol)).registered:
            function.advise(f"'{op_name_for(symbol)}' is built in, so this does not replace it in the model")

    def of(self, op_name: str) -> Definition | None:
        function = self._functions.get(symbol_for(op_name))
        return None if function is None or function.is_declaration or spec_for(op_name).registered else function

    def result_elements(
        self, definition: Definition, operands: Sequence[Type], attributes: Mapping[str, Attribute]
    ) -> list[list[Type]]:
        """By group: what the signature says, or else what the body gives. It may raise `SignatureError`."""
        signature = signature_of(definition)
        derived = signature.derived(split(operands, signature.inputs, attributes, "operand"))
        known = signature.defaults | derived | {**attributes}
        declared = [elements for group in signature.outputs if (elements := group.elements(known)) is not None]
        if len(declared) == len(signature.outputs):
            return declared
        results = self._expansion(definition, operands, attributes).results
        return [[drop_ref(value.type).element for value in group] for group in results]

    def decompose(self, module: Module) -> None:
        """Replace each op that is defined here. No other op changes."""
        for op in module.body.ops:
            if isinstance(op, Definition):  # A model may be its own file of definitions.
                op.erase()
        names = {name: self.of(name) for name in {op.name for op in module.walk()} if name.startswith("tf.")}
        for op in [op for op in module.walk() if names.get(op.name)]:
            definition = names[op.name]
            assert definition is not None
            try:
                self._replace(op, definition)
            except SignatureError as error:
                failure = op.error(f"does not fit @{definition.symbol}: {error}")
                raise failure.note(definition.location, "it is defined here") from None
            except DiagnosticError as error:
                if error.diagnostics[0].op is not op:
                    node = node_name(op.location)
                    error.note(op.location, f"in the expansion of '{op.name}'" + (f" in node '{node}'" if node else ""))
                raise
        verify(module)

    def _expansion(
        self, definition: Definition, operands: Sequence[Type], attributes: Mapping[str, Attribute]
    ) -> Expansion:
        own = {name: value for name, value in attributes.items() if not is_marker(name)}
        key = (definition, *operands, *own.items())
        if key not in self._expansions:
            self._expansions[key] = expand(self._functions, definition, operands, own)
        return self._expansions[key]

    def _replace(self, op: Operation, definition: Definition) -> None:
        if op.regions or not all(isinstance(type, TensorType) for type in (*op.operand_types, *op.result_types)):
            raise SignatureError("it must take and give tensors, and have no regions")
        op.remove_attr(OPERAND_TYPES, RESULT_TYPES)
        expansion = self._expansion(definition, op.operand_types, attributes_for_call(op, definition))
        results = [value for group in expansion.results for value in group]
        if len(results) != len(op.results):
            raise SignatureError(f"it has {len(op.results)} result(s), but the definition gives {len(results)}")
        for value, result in zip(results, op.results):
            if not are_cast_compatible(drop_ref(value.type), result.type):
                given = f"the definition gives a '{value.type}'"
                raise SignatureError(f"its result {result.index} is a '{result.type}', but {given}")

        build, node = Builder.before(op), node_name(op.location)
        inherited = inherited_from(op.attributes)
        mapping: dict[Value, Value] = dict(zip(expansion.body.arguments, op.operands))
        for step in expansion.body.without_terminator():
            for copy in build.insert(step.clone(mapping)).walk():
                copy.set_attrs(inherited | copy.attributes)
                copy.set_location(NameLoc(f"{node}/{copy.name.removeprefix('tf.')}") if node else op.location)
                copy.origin = op.origin
        # The node lives on in this op, so that it can still be fetched, and be waited for.
        name = {0: "tf.NoOp", 1: "tf.Identity"}.get(len(results), "tf.IdentityN")
        op.replace_with(build.op(name, [mapping[value] for value in results], op.result_types, inherited))
