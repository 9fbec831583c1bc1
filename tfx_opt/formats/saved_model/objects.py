"""The Python objects of a TF2 SavedModel: their names, their traced functions, and what those capture."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.analysis.signature_keys import IndexPath
from tfx_opt.dialects.tf.protos import Proto
from tfx_opt.formats.graphdef.errors import GraphError
from tfx_opt.formats.saved_model.checkpoint import Checkpoint
from tfx_opt.formats.saved_model.folder import file_error
from tfx_opt.formats.saved_model.meta_graph import Model
from tfx_opt.ir import DenseStringsAttr
from tfx_opt.support.suggestions import suggestion

_MOST_NAMES = 100
"""For one object. Objects that share their children have exponentially many paths."""
_MOST_LISTED = 12
_CHECKPOINT_OBJECTS = b"_CHECKPOINTABLE_OBJECT_GRAPH"


class Trace(NamedTuple):
    """A concrete function. Its FunctionDef takes `inputs` and then `captures`, which are numbers of objects."""

    function: Proto
    inputs: list[IndexPath]
    outputs: list[IndexPath]
    captures: Sequence[int]


class Objects:
    """An object goes by its number, and its names are the paths to it from the root: `encoder.layers.0.kernel`."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._graph = model.meta_graph.object_graph_def
        self._functions = {each.signature.name: each for each in model.meta_graph.graph_def.library.function}
        self.nodes: Sequence[Proto] = self._graph.nodes
        self.names = self._find_names()
        """By object, shortest first."""
        self.numbers = {name: number for number, names in self.names.items() for name in names}

    def kind(self, number: int) -> str:
        if not 0 <= number < len(self.nodes):
            raise GraphError(f"the object graph is corrupt: it has no object {number}")
        return str(self.nodes[number].WhichOneof("kind"))

    def label(self, number: int) -> str:
        return f"the {self.kind(number).replace('_', ' ')} '{self.names.get(number, [number])[0]}'"

    def traced(self, number: int) -> list[str]:
        """The names of an object's FunctionDefs. A `tf.function` has one for each kind of call that it saw."""
        if self.kind(number) == "bare_concrete_function":
            return [self.nodes[number].bare_concrete_function.concrete_function_name]
        return list(self.nodes[number].function.concrete_functions)

    def trace(self, name: str) -> Trace:
        """The one concrete function of the object with this name."""
        traced = self.traced(self.numbers[name])
        if len(traced) != 1:
            error = GraphError(f"the function '{name}' was traced {len(traced)} times, so it has no one signature")
            error.hint = "give it an input_signature, or leave it out of -tf-savedmodel-exported-names"
            if choices := self.trace_names(name):
                error.hint = f"choose with -tf-savedmodel-exported-names: {', '.join(choices)}"
            raise error
        if traced[0] not in self._functions or traced[0] not in self._graph.concrete_functions:
            raise GraphError(f"the object graph is corrupt: '{name}' is the function '{traced[0]}', which is missing")
        function, saved = self._functions[traced[0]], self._graph.concrete_functions[traced[0]]
        # The signature is a pair of the positional arguments and those with keywords.
        inputs = [path[1:] for path in _tensor_paths(saved.canonicalized_input_signature, [])]
        trace = Trace(function, inputs, list(_tensor_paths(saved.output_signature, [])), saved.bound_inputs)
        counts = len(inputs) + len(trace.captures), len(trace.outputs)
        if counts != (len(function.signature.input_arg), len(function.signature.output_arg)):
            raise GraphError(f"the arguments or results of the function '{name}' do not match its Python signature")
        return trace

    def trace_names(self, name: str) -> list[str]:
        """The names of a `tf.function`'s concrete functions, such as `predict.trace_0`."""
        children = [f"{name}.{child.local_name}" for child in self.nodes[self.numbers[name]].children]
        return [child for child in children if child in self.numbers and self.traced(self.numbers[child])]

    def function_names(self) -> list[str]:
        """Those that a user may mean to call: not the methods of tables, nor the copies that signatures are."""
        shortest = [names[0] for number, names in self.names.items() if self.traced(number)]
        own = [name for name in shortest if not self._is_part_of_other(name)]
        return sorted(own, key=lambda name: (name.count("."), name))

    def unknown(self, name: str) -> GraphError:
        names = self.function_names()
        listed = ", ".join(names[:_MOST_LISTED]) + ", ..." * (len(names) > _MOST_LISTED)
        return GraphError(
            f"the SavedModel has no function '{name}'{suggestion(name, names)}", hint=f"it has: {listed or 'none'}"
        )

    def checkpoint_key(self, number: int) -> bytes:
        """Of a variable's value. The checkpoint numbers the objects alike."""
        saved = self._saved_objects[number].attributes if number < len(self._saved_objects) else ()
        for attribute in saved:
            if attribute.name == "VARIABLE_VALUE":
                return str(attribute.checkpoint_key).encode()
        raise file_error(self.checkpoint.path, f"the checkpoint has no value for {self.label(number)}")

    @cached_property
    def checkpoint(self) -> Checkpoint:
        assert self._model.checkpoint is not None
        return Checkpoint(self._model.folder, self._model.checkpoint)

    @cached_property
    def _saved_objects(self) -> Sequence[Proto]:
        listing = self.checkpoint.tensor(_CHECKPOINT_OBJECTS)
        try:
            if isinstance(listing, DenseStringsAttr) and listing.size == 1:
                return list(protos.decode("TrackableObjectGraph", listing.values[0]).nodes)
        except protos.ProtoError:
            pass
        raise file_error(self.checkpoint.path, "the checkpoint's list of objects is corrupt")

    def _is_part_of_other(self, name: str) -> bool:
        owner = self.numbers.get(name.rpartition(".")[0])
        if owner is None:
            return False
        return self.kind(owner) != "user_object" or self.nodes[owner].user_object.identifier == "signature_map"

    def _find_names(self) -> dict[int, list[str]]:
        """A path passes no object twice, except that it may come back to the root once."""
        names: dict[int, list[str]] = {}
        pending: deque[tuple[str, int, tuple[int, ...]]] = deque([("", 0, ())] if self.nodes else [])
        while pending:
            prefix, number, passed = pending.popleft()
            for child in self.nodes[number].children:
                self.kind(child.node_id)
                if child.node_id not in passed and len(own := names.setdefault(child.node_id, [])) < _MOST_NAMES:
                    own.append(prefix + child.local_name)
                    pending.append((f"{own[-1]}.", child.node_id, (*passed, child.node_id)))
        return {number: sorted(names[number], key=lambda name: (len(name), name)) for number in sorted(names)}


def _tensor_paths(value: Proto, path: IndexPath) -> Iterator[IndexPath]:
    """In the order of `tf.nest.flatten`. Python's own values were fixed by the tracing, and are no tensors."""
    kind = value.WhichOneof("kind")
    members: list[tuple[str | int, Proto]] = []
    if kind in ("tensor_spec_value", "bounded_tensor_spec_value"):
        yield path
    elif kind == "type_spec_value":  # A sparse or ragged tensor is several dense ones.
        yield from [[*path, index] for index in range(min(value.type_spec_value.num_flat_components, 1 << 16))]
    elif kind in ("list_value", "tuple_value"):
        members += enumerate(getattr(value, kind).values)
    elif kind == "dict_value":
        members += [(key, value.dict_value.fields[key]) for key in sorted(value.dict_value.fields)]
    elif kind == "named_tuple_value":
        members += [(pair.key, pair.value) for pair in value.named_tuple_value.values]
    for step, member in members:
        yield from _tensor_paths(member, [*path, step])
