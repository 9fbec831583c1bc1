from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from tfx_opt.dialects.builtin import Module
from tfx_opt.dialects.func import Func, functions_in
from tfx_opt.dialects.hlo.ops.attributes import ChannelHandle, in_dialect
from tfx_opt.dialects.hlo.ops.channels import FROM_HOST, TO_HOST, free_channels
from tfx_opt.dialects.hlo.ops.types import TOKENS
from tfx_opt.dialects.tf.ops.sharding import on_core
from tfx_opt.ir import AttributeLike, Block, Builder, Operation, StringAttr, SymbolRefAttr, Value
from tfx_opt.ir.symbols import SymbolTable, set_visibility, symbol_uses
from tfx_opt.pipeline import module_pass
from tfx_opt.support.walks import reachable

_TRANSFERS = ("tf._XlaHostComputeMlir", "tf.XlaSendToHost", "tf.XlaRecvFromHost")
_MANUAL = StringAttr("\x08\x04")
"""The sharding that gives each device a transfer of its own."""


@module_pass("xla-legalize-tf-communication")
def legalize_communication(module: Module, *, stablehlo: bool = False) -> None:
    """Lower `tf.XlaSendToHost`, `tf.XlaRecvFromHost` and `tf._XlaHostComputeMlir` to `mhlo.send` and `mhlo.recv`.

    Each tensor gets a channel, and a key for TensorFlow's rendezvous. A token keeps the transfers in order. It starts
    in each public function, and passes through the calls, branches and loops that lead to a transfer, which must be
    lowered already. A public function that is also called gets a private copy that takes the token.

    With `stablehlo` the ops are StableHLO's.
    """
    dialect = "stablehlo" if stablehlo else "mhlo"
    callers = _callers(module)
    direct = [function for function in functions_in(module) if any(op.name in _TRANSFERS for op in function.walk())]
    functions = list(reachable(direct, lambda callee: [_function_of(call) for call in callers[callee.symbol]]))
    if not functions:
        return
    for function in functions:
        if len(function.regions[0].blocks) > 1:
            raise function.plain_error("'func.func' ops with more than one block are not supported")
        for user in callers[function.symbol]:
            if user.name != "func.call":
                error = user.error(f"refers to @{function.symbol}, which talks to the host, so only a func.call may")
                raise error.hint("run tf-functional-control-flow-to-regions and xla-legalize-tf first")
    copies = _copy_called_entries(module, [each for each in functions if each.is_public and callers[each.symbol]])
    functions += copies.values()
    callees = {function.symbol: copies.get(function.symbol, function).symbol for function in functions}
    threading = _Threading(module, dialect, callees)
    for function in functions:
        threading.find_holders(function)
    for function in functions:
        threading.through_function(function)


def _callers(module: Module) -> dict[str, list[Operation]]:
    callers = defaultdict(list)
    for function in functions_in(module):
        for user, reference in symbol_uses(function):
            callers[reference.name].append(user)
    return callers


def _function_of(op: Operation) -> Func:
    function = op if isinstance(op, Func) else op.enclosing(Func)
    assert function is not None
    return function


def _copy_called_entries(module: Module, entries: Sequence[Func]) -> dict[str, Func]:
    symbols, copies = SymbolTable(module), {}
    for entry in entries:
        copies[entry.symbol] = copy = entry.clone()
        set_visibility(copy, "private")
        symbols.insert(copy)
    return copies


class _Threading:
    def __init__(self, module: Module, dialect: str, callees: dict[str, str]) -> None:
        self._dialect = dialect
        self._token_type = TOKENS[dialect]
        self._channels = free_channels(module, 1)
        self._callees = callees
        """By the name of each function that talks to the host: that of its form that takes a token."""
        self._holders: set[Operation] = set()
        """The branches and loops that the token has to enter."""

    def _needs_token(self, op: Operation) -> bool:
        return op.name in _TRANSFERS or (op.name == "func.call" and op.get_symbol("callee") in self._callees)

    def find_holders(self, function: Func) -> None:
        branch, choice, loop = [f"{self._dialect}.{name}" for name in ("if", "case", "while")]
        for op in filter(self._needs_token, function.walk()):
            holder = op.parent
            while holder is not None and holder is not function and holder not in self._holders:
                if holder.name not in (branch, choice, loop):
                    raise op.error(
                        f"expects ancestor(s) to be of ['{branch}', 'func.func'], or a '{choice}' or '{loop}', "
                        f"but is inside a '{holder.name}'"
                    )
                self._holders.add(holder)
                holder = holder.parent

    def through_function(self, function: Func) -> None:
        body = function.body
        if function.is_public:
            start = Builder(body, body.ops[0], function.location)
            self._through_block(body, start(f"{self._dialect}.create_token", type=self._token_type))
        else:
            last = self._through_block(body, body.add_argument(self._token_type, function.location))
            body.terminator.add_operands([last])
            function.update_type()

    def _through_block(self, block: Block, token: Value) -> Value:
        """Gives the token that follows all of the block's transfers."""
        for op in block.ops:
            if op.name in _TRANSFERS:
                token = self._lower_transfer(op, token)
            elif self._needs_token(op):
                op.set_attr("callee", SymbolRefAttr(self._callees[op.get_symbol("callee") or ""]))
                op.add_operands([token])
                token = self._add_result(op)
            elif op in self._holders:
                token = self._through_loop(op, token) if op.name.endswith(".while") else self._through_branch(op, token)
        return token

    def _through_branch(self, op: Operation, token: Value) -> Value:
        for region in op.regions:
            region.entry.terminator.add_operands([self._through_block(region.entry, token)])
        return self._add_result(op)

    def _through_loop(self, op: Operation, token: Value) -> Value:
        op.add_operands([token])
        condition, body = [region.entry for region in op.regions]
        self._through_block(condition, condition.add_argument(self._token_type, op.location))
        body.terminator.add_operands([self._through_block(body, body.add_argument(self._token_type, op.location))])
        return self._add_result(op)

    def _add_result(self, op: Operation) -> Value:
        op.set_results([*op.results, self._token_type])
        return op.results[-1]

    def _lower_transfer(self, op: Operation, token: Value) -> Value:
        build, sent, received = Builder.before(op), [], []
        send_key, receive_key = [op.get_str(name) or op.get_str("key") or "" for name in ("send_key", "recv_key")]
        for index, operand in enumerate(op.operands):
            attributes = self._attributes(op, TO_HOST, f"{send_key}_dtoh_{index}")
            sent.append(build.op(f"{self._dialect}.send", [operand, token], [self._token_type], attributes).result)
        token = self._after(build, sent or [token])
        for index, type in enumerate(op.result_types):
            attributes = self._attributes(op, FROM_HOST, f"{receive_key}_htod_{index}")
            received.append(build.op(f"{self._dialect}.recv", [token], [type, self._token_type], attributes))
        token = self._after(build, [each.results[1] for each in received] or [token])
        op.replace_with([each.results[0] for each in received])
        return token

    def _after(self, build: Builder, tokens: Sequence[Value]) -> Value:
        return tokens[0] if len(tokens) == 1 else build(f"{self._dialect}.after_all", *tokens)

    def _attributes(self, op: Operation, direction: int, rendezvous: str) -> dict[str, AttributeLike]:
        return {
            "channel_handle": in_dialect(ChannelHandle(next(self._channels), direction), self._dialect),
            "is_host_transfer": True,
            "mhlo.frontend_attributes": {
                "_xla_host_transfer_handler_name": "tf_rendezvous",
                "_xla_host_transfer_rendezvous": rendezvous,
            },
            "mhlo.sharding": _MANUAL if op.get_flag("manual_sharding") else on_core(0),
        }
