"""After extraction, host and device must together compute what the cluster did, and never wait for each other in vain.

Values are symbolic here: an op's result is a digest of its name and its operands.
"""

import random
import zlib
from collections import Counter, defaultdict, deque

import pytest

import tfx_opt

FIXED, DYNAMIC, FLAG = "tensor<2xf32>", "tensor<?xf32>", "tensor<i1>"
PIPELINE = "tf-merge-control-flow,tf-extract-head-tail-outside-compilation,tf-extract-outside-compilation"


class RandomCluster:
    def __init__(self, seed):
        self.random, self.count = random.Random(seed), 0

    def pick(self, values, *types):
        return self.random.choice([value for value in values if value[1] in types][-3:])

    def block(self, values, depth, terminator="tf.Yield"):
        values, lines = list(values), []
        for _ in range(self.random.randint(1, 8 >> depth)):
            self.count += 1
            name = f"%v{self.count}"
            text, type = self.statement(values, depth)
            lines.append(f"{name} = {text}")
            values.append((name, type))
        return "\n".join([*lines, f'"{terminator}"({self.pick(values, FIXED)[0]}) : ({FIXED}) -> ()'])

    def statement(self, values, depth):
        choice, number = self.random.random(), self.count
        if depth < 2 and choice < 0.15:
            regions = f"{{ {self.block(values, depth + 1)} }}, {{ {self.block(values, depth + 1)} }}"
            flag = self.random.choice(["%p", "%q"])
            return f'"tf.IfRegion"({flag}) ({regions}) {{is_stateless = false}} : ({FLAG}) -> {FIXED}', FIXED
        if depth < 2 and choice < 0.25:
            cond = f'%go{number} = "tf.Tick{number}"() : () -> {FLAG} "tf.Yield"(%go{number}) : ({FLAG}) -> ()'
            body = self.block([*values, (f"%b{number}", FIXED)], depth + 1)
            regions = f"{{ ^bb0(%c{number}: {FIXED}): {cond} }}, {{ ^bb0(%b{number}: {FIXED}): {body} }}"
            start = self.pick(values, FIXED)[0]
            return f'"tf.WhileRegion"({start}) ({regions}) {{is_stateless = false}} : ({FIXED}) -> {FIXED}', FIXED
        operands = [self.pick(values, FIXED, DYNAMIC) for _ in range(self.random.randint(0, 2))]
        type = self.random.choice([FIXED, FIXED, DYNAMIC])
        side, marker = ("Host", '{_xla_outside_compilation = "0"}') if choice < 0.65 else ("Device", "")
        names, types = (", ".join(operand[part] for operand in operands) for part in (0, 1))
        return f'"tf.{side}{number}"({names}) {marker} : ({types}) -> {type}', type

    def module(self):
        body = self.block([("%x", FIXED)], 0, "tf_device.return")
        return f"""module attributes {{tf.devices = ["/device:CPU:0"]}} {{
          func.func @main(%x: {FIXED}, %p: {FLAG}, %q: {FLAG}) -> {FIXED} {{
            %y = "tf_device.cluster"() ({{ {body} }}) : () -> {FIXED}
            return %y : {FIXED}
          }}
        }}"""


class Simulation:
    """Each method is a generator that yields while it waits for a message."""

    def __init__(self, module):
        self.values, self.channels, self.ticks, self.received = {}, defaultdict(deque), Counter(), 0
        self.trace = {"Host": [], "Device": []}
        run = self.block(module.body.first.body, [7, True, False], None)
        assert next(self.keep_result(run), "done") == "done", "a message never comes"
        assert not any(self.channels.values()), "a message is never read"

    def keep_result(self, run):
        self.result = yield from run

    def block(self, block, arguments, side):
        self.values.update(zip(block.arguments, arguments, strict=True))
        for op in block.without_terminator():
            results = yield from self.op(op, [self.values[value] for value in op.operands], side)
            self.values.update(zip(op.results, results, strict=True))
        return [self.values[value] for value in block.terminator.operands]

    def receive(self, key):
        while not self.channels[key]:
            yield
        self.received += 1
        return self.channels[key].popleft()

    def side_by_side(self, op):
        results = {}

        def run(region):
            results[region] = yield from self.block(region.entry, [], None)

        runs = [run(region) for region in op.regions]
        while len(results) < len(runs):
            before = self.received, len(results), sum(map(len, self.channels.values()))
            for each in runs:
                next(each, None)
            assert before != (self.received, len(results), sum(map(len, self.channels.values()))), "deadlock"
        return [value for region in op.regions for value in results[region]]

    def op(self, op, operands, side):
        match op.name.partition(".")[2]:
            case "parallel_execute":
                return self.side_by_side(op)
            case "launch" | "cluster" as kind:
                return (yield from self.block(op.body, [], "Host" if kind == "launch" else "Device"))
            case "IfRegion":
                return (yield from self.block(op.regions[not operands[0]].entry, [], side))
            case "WhileRegion":
                while (yield from self.block(op.body, operands, side))[0]:
                    operands = yield from self.block(op.regions[1].entry, operands, side)
                return operands
            case "_XlaHostComputeMlir":
                if operands:
                    self.channels[op.get_str("send_key")].append(operands)
                return (yield from self.receive(op.get_str("recv_key"))) if op.results else []
            case "_XlaRecvAtHost":
                return (yield from self.receive(op.get_str("key")))
            case "_XlaSendFromHost" | "XlaSendToHost" as kind:
                self.channels[op.get_str("key")].append(operands if kind == "XlaSendToHost" else operands[:-1])
                return []
            case tick if tick.startswith("Tick"):
                self.ticks[tick] += 1
                return [self.ticks[tick] % 3 != 0]
            case "_XlaCompileMlirPlaceholderProgramKey":
                return [None]
            case name:
                where = "Host" if "_xla_outside_compilation" in op.attributes else side
                self.trace[where].append((name, operands))
                return [zlib.crc32(repr((name, operands)).encode())]


@pytest.mark.parametrize("seed", [*range(60), 805, 1137])
def test_host_and_device_do_what_the_cluster_did(seed):
    module = tfx_opt.parse(RandomCluster(seed).module())
    before = Simulation(module)
    tfx_opt.run_pipeline(module, PIPELINE)
    after = Simulation(module)
    assert not any("_xla_outside_compilation" in op.attributes for op in module.walk())
    assert (after.result, after.trace) == (before.result, before.trace)
