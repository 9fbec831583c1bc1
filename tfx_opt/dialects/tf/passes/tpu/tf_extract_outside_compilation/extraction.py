"""Moves the marked ops of one cluster to the host, with the transfers and the control flow that they need."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tfx_opt.dialects.tf.ops.markers import (
    DEVICE,
    MAP_OUTSIDE_COMPILATION,
    OUTSIDE_COMPILATION,
    is_marked_for_host,
    runs_on_host,
)
from tfx_opt.dialects.tf.ops.tpu_topology import cores_per_replica, host_of
from tfx_opt.dialects.tf.ops.xla import is_transferable
from tfx_opt.dialects.tf.passes.tpu.tf_extract_outside_compilation.groups import (
    Group,
    ends_group,
    exports_dynamic_shapes,
    has_dynamic_results,
    is_inside,
    needs_device_values,
    operands_from_outside,
    require_no_device_users,
    shape_module,
)
from tfx_opt.dialects.tf.shapes.refinement import can_be_refined
from tfx_opt.dialects.tf.transforms.tpu.host_transfers import Host, call_each_host, call_host
from tfx_opt.dialects.tf.transforms.wrapping import build_parallel_execute, drop_results, region_of
from tfx_opt.ir import AttributeLike, Block, Builder, Operation, Region, Value
from tfx_opt.ir.interfaces import Branch, Loop
from tfx_opt.rewrite.regions import substitute


class Extraction:
    """Splits one cluster into its host part and its device part."""

    def __init__(self, cluster: Operation, marked: Sequence[Operation]) -> None:
        self.cluster = cluster
        self.is_mapped = _is_mapped(cluster, marked)
        cores = range(cores_per_replica(cluster) if self.is_mapped else 1)
        self.hosts = [Host(cluster, core, host_of(cluster, core)) for core in cores]
        self.copies: list[dict[Value, Value]] = [{} for _ in self.hosts[1:]]
        """For each host but the first, its own version of each of the first one's values."""
        self.around_host_ops = {outer for op in marked for outer in op.ancestors()}
        self.mirrors: set[Operation] = set()
        self.channel = 0

    def run(self) -> None:
        for op in self.cluster.body.walk(post_order=True):
            if op in self.around_host_ops and not runs_on_host(op):
                self._mirror(op)
        self._move_block(self.cluster.body, self.hosts[0].end)
        self._run_side_by_side()

    # Control flow. Its copy for the host is left in front of it as one more marked op.

    def _mirror(self, op: Operation) -> None:
        is_tf = op.spec.dialect == "tf"  # The copy is built of `tf.Yield`s and TensorFlow's attributes.
        if is_tf and op.interface(Branch):
            self._mirror_branches(op)
        elif is_tf and op.interface(Loop):
            self._mirror_loop(op)
        else:
            raise op.error("holds ops for outside compilation, which only an IfRegion, CaseRegion or WhileRegion may")
        op.set_attr("is_stateless", False)

    def _mirror_branches(self, op: Operation) -> None:
        names = {name: op.attributes[name] for name in ("_then_func_name", "_else_func_name") if name in op.attributes}
        regions = [_empty_region(op) for _ in op.regions]
        self._add_mirror(op, op.operands, regions, names)
        for device_side, host_side in zip(op.regions, regions):
            self._move_block(device_side.entry, host_side.entry.terminator)

    def _mirror_loop(self, loop: Operation) -> None:
        cond, body = _empty_region(loop), _empty_region(loop)
        self._add_mirror(loop, (), [cond, body], {"parallel_iterations": loop.get_int("parallel_iterations") or 1})
        key = f"while_condition_channel_{self.channel}"
        self.channel += 1
        device_end, host_end = loop.body.terminator, cond.entry.terminator
        condition = device_end.operands[0]
        Builder.before(device_end).op("tf.XlaSendToHost", [condition], (), {"key": key}, location=loop.location)
        receive = self.hosts[0].receive(Builder.before(host_end), [condition.type], key)
        host_end.set_operands(receive.results)
        self._move_block(loop.body, receive)
        self._move_block(loop.regions[1].entry, body.entry.terminator)

    def _add_mirror(
        self, op: Operation, operands: Sequence[Value], regions: list[Region], attributes: Mapping[str, AttributeLike]
    ) -> None:
        attributes = {**attributes, "is_stateless": False, OUTSIDE_COMPILATION: "mirror"}
        self.mirrors.add(Builder.before(op).op(op.name, operands, (), attributes, regions=regions))

    # Grouping. XLA finds a dynamic shape by running the host ops' shape functions, from values
    # that it has. So ops that pass such values among themselves go to the host together.

    def _move_block(self, block: Block, anchor: Operation) -> None:
        """Move the block's marked ops to the host, in front of `anchor`."""
        group: Group = {}
        awaited: set[Operation | None] = set()  # The later host ops that take the group's dynamic results.
        arrived: dict[Value, Value] = {}

        def flush() -> None:
            if group:
                self._move_group(group, anchor, arrived)
            group.clear()
            awaited.clear()

        for op in block:
            # The device waits for a group's outputs before it enters the control flow that a mirror follows.
            is_mirror = op in self.mirrors
            if group and (ends_group(op, group) or (is_mirror and self._outputs(group | {op: None}))):
                flush()
            if is_marked_for_host(op):
                group[op] = None
                users = self._users_of_dynamic_results(op)
                awaited.discard(op)
                awaited.update(map(block.ancestor_of, users))
                if self.is_mapped or is_mirror or not awaited or not all(map(runs_on_host, users)):
                    flush()
        flush()

    def _users_of_dynamic_results(self, op: Operation) -> list[Operation]:
        results = [result for result in op.results if can_be_refined(result.type) and is_transferable(result.type)]
        return [user for result in results for user in result.users if user is not self.cluster.body.last]

    def _inputs(self, group: Group) -> list[Value]:
        """What the device must send. Shape functions need every input; otherwise the host keeps what it has."""
        needs_all = exports_dynamic_shapes(group)
        block = next(iter(group)).block
        inputs: dict[Value, None] = {}
        for value in operands_from_outside(group):
            if value.op is None:
                is_on_device = value.block is block
            else:
                is_on_device = self.cluster.contains(value.op) and not runs_on_host(value.op)
            if is_transferable(value.type) and (is_on_device or (needs_all and self._device_can_see(value, block))):
                inputs[value] = None
        return list(inputs)

    def _device_can_see(self, value: Value, block: Block | None) -> bool:
        """Whether the value is defined in `block` or around it, rather than only in the host's part."""
        while block is not None and block is not value.block:
            block = block.parent.block if block.parent else None
        return block is not None

    def _outputs(self, group: Group) -> list[Value]:
        """What the host must send back: for the device's ops, and for the shape functions of later host ops."""
        is_dynamic = exports_dynamic_shapes(group)
        outputs: dict[Value, None] = {}
        for op in group:
            for user in op.users:
                if user is self.cluster.body.last or is_inside(user, group):
                    continue
                if is_dynamic or needs_device_values(user):
                    outputs |= {
                        value: None for value in user.operands if value.op is op and is_transferable(value.type)
                    }
        return list(outputs)

    # Transfers

    def _move_group(self, group: Group, anchor: Operation, arrived: dict[Value, Value]) -> None:
        """`arrived` has the host's copy of each value that it has received in this block, and need not get again."""
        if not exports_dynamic_shapes(group):
            substitute([op for op in group if not has_dynamic_results(op)], arrived)
        inputs, outputs = self._inputs(group), self._outputs(group)
        last = next(reversed(group))
        is_dynamic = any(can_be_refined(value.type) for value in outputs)
        keys = self._keys(group, inputs, outputs)
        types = [value.type for value in outputs]
        device_outputs: Sequence[Value] = ()
        if self.is_mapped and (inputs or outputs):
            device_outputs = call_each_host(self.cluster, last, inputs, types, keys)
        elif inputs or outputs:
            shapes = shape_module(group, inputs, outputs) if is_dynamic else ""
            device_outputs = call_host(Builder.before(last), inputs, types, keys, shapes)

        assert anchor.block is not None
        build = Builder(anchor.block, anchor, last.location)
        received = self.hosts[0].receive(build, [value.type for value in inputs], keys[0]).results if inputs else ()
        for op in group:
            op.remove_attr(DEVICE, MAP_OUTSIDE_COMPILATION)
            build.insert(op)
        substitute([nested for op in group for nested in op.walk()], dict(zip(inputs, received)))
        for op in group:
            require_no_device_users(op, self.cluster)
        for value, on_device in zip(outputs, device_outputs):
            for user, index in value.uses:
                if not is_inside(user, group) and (is_dynamic or needs_device_values(user)):
                    user.set_operand(index, on_device)
        if outputs:
            self.hosts[0].send(build, outputs, keys[1])
        self._repeat_on_other_hosts(group, received, outputs, keys)
        for value, copy in zip(inputs, received):
            if not can_be_refined(value.type):
                arrived.setdefault(value, copy)

    def _keys(self, group: Group, inputs: Sequence[Value], outputs: Sequence[Value]) -> tuple[str, str]:
        """The names of a new channel's two directions."""
        number = self.channel
        self.channel += bool(inputs or outputs)
        is_predicate = [op.name for op in group] == ["tf.IfRegion"] and len(inputs) == 1
        to_host = f"if_predicate_channel_{number}" if is_predicate else f"host_compute_channel_{number}_args"
        return to_host, f"host_compute_channel_{number}_retvals"

    def _repeat_on_other_hosts(
        self, group: Group, received: Sequence[Value], outputs: Sequence[Value], keys: tuple[str, str]
    ) -> None:
        for host, copies in zip(self.hosts[1:], self.copies):
            build = Builder(host.launch.body, host.end, next(reversed(group)).location)
            if received:
                copies.update(zip(received, host.receive(build, [value.type for value in received], keys[0]).results))
            for op in group:
                build.insert(op.clone(copies))
            if outputs:
                host.send(build, [copies[value] for value in outputs], keys[1])

    def _run_side_by_side(self) -> None:
        """Put the launches and the cluster into a parallel_execute. The host returns the results that only it has."""
        cluster, first, location = self.cluster, self.hosts[0], self.cluster.location
        returned = list(zip(cluster.results, cluster.body.terminator.operands))
        from_host = [(result, value) for result, value in returned if value.block is first.launch.body]
        if from_host and self.is_mapped:
            raise cluster.error("returns the result of a map_outside_compilation op, of which each host has a shard")
        positions = {op: position for position, op in enumerate(first.launch.body.ops)}
        from_host.sort(key=lambda pair: positions[pair[1].op] if pair[1].op else 0)
        drop_results(cluster, [result.index for result, _ in from_host])
        launches = [host.finish([value for _, value in from_host]) for host in self.hosts]
        old_results = [*[result for result, _ in from_host], *cluster.results]
        old_uses = [result.uses for result in old_results]
        build = Builder.after(cluster)
        regions = [region_of([op], op.results, location) for op in (*launches, cluster)]
        for uses, result in zip(old_uses, build_parallel_execute(build, regions).results, strict=True):
            for user, index in uses:
                user.set_operand(index, result)


def _is_mapped(cluster: Operation, marked: Sequence[Operation]) -> bool:
    """Whether every core's host runs the marked ops, each on its own shard."""
    mapped = [op for op in marked if MAP_OUTSIDE_COMPILATION in op.attributes]
    for op in mapped:
        if op.parent is not cluster:
            raise op.error("map_outside_compilation inside control flow is not implemented.")
    if 0 < len(mapped) < len(marked):
        raise mapped[0].error("Cannot mix map_outside_compilation with ordinary outside_compilation in the same graph.")
    return bool(mapped)


def _empty_region(op: Operation) -> Region:
    return region_of([], (), op.location, terminator="tf.Yield")
