"""Seeded programs that use every op on tensor lists. `batch` is the first size of the items, or "?"."""

import random

LIST, INDEX, SHAPE = "tensor<!tf_type.variant<tensor<*xf32>>>", "tensor<i32>", "tensor<2xi32>"


class ListProgram:
    """Tracks the list's length, so that every index is valid."""

    def __init__(self, seed, batch):
        self.random, self.item = random.Random(seed), f"{batch}x2xf32"
        self.lines, self.types, self.results = [], {"%x": f"tensor<{self.item}>"}, []
        self.shape = self.constant([-1 if batch == "?" else batch, 2])
        self.length = self.random.randrange(4)
        self.list = self.op("TensorListReserve", [self.shape, self.constant(self.length)], LIST)
        self.latest = "%x"

    def op(self, name, operands, *types, attributes=""):
        names = [f"%v{len(self.types) + offset}" for offset in range(len(types))]
        signature = f"({', '.join(self.types[value] for value in operands)}) -> ({', '.join(types)})"
        self.lines.append(f'{", ".join(names)} = "tf.{name}"({", ".join(operands)}) {{{attributes}}} : {signature}')
        self.types.update(zip(names, types))
        return names[0] if len(names) == 1 else names

    def constant(self, value):
        type = INDEX if isinstance(value, int) else f"tensor<{len(value)}xi32>"
        return self.op("Const", [], type, attributes=f"value = dense<{value}> : {type}")

    def new_item(self):
        self.latest = self.op("AddV2", [self.latest, "%x"], self.types["%x"])
        return self.latest

    def indices(self, limit):
        return [self.random.randrange(limit) for _ in range(self.random.randint(1, 3))]

    def push(self):
        self.list = self.op("TensorListPushBack", [self.list, self.new_item()], LIST)
        self.length += 1

    def set(self):
        index = self.random.randrange(self.length + 2)
        grows = f"resize_if_index_out_of_bounds = {str(index >= self.length).lower()}"
        operands = [self.list, self.constant(index), self.new_item()]
        self.list = self.op("TensorListSetItem", operands, LIST, attributes=grows)
        self.length = max(self.length, index + 1)

    def scatter(self):
        indices = self.indices(self.length + 1)
        rows = self.op("Pack", [self.new_item() for _ in indices], f"tensor<{len(indices)}x{self.item}>")
        self.list = self.op("TensorListScatterIntoExistingList", [self.list, rows, self.constant(indices)], LIST)
        self.length = max(self.length, max(indices) + 1)

    def resize(self):
        self.length = self.random.randint(1, 5)
        self.list = self.op("TensorListResize", [self.list, self.constant(self.length)], LIST)

    def pop(self):
        self.push()
        self.list, item = self.op("TensorListPopBack", [self.list, self.shape], LIST, self.types["%x"])
        self.results.append(item)
        self.length -= 1

    def read(self):
        exact, many = self.op("Shape", ["%x"], SHAPE), f"tensor<?x{self.item}>"
        self.results += [self.op("TensorListStack", [self.list, exact], many)]
        self.results += [self.op("TensorListLength", [self.list], INDEX)]
        self.results += [self.op("TensorListElementShape", [self.list], SHAPE)]
        if self.length:
            indices = self.indices(self.length)
            self.results += [self.op("TensorListGather", [self.list, self.constant(indices), exact], many)]
            item = self.op("TensorListGetItem", [self.list, self.constant(indices[0]), exact], self.types["%x"])
            lengths = self.op("Const", [], "tensor<0xi64>", attributes="value = dense<> : tensor<0xi64>")
            joined = self.op("TensorListConcatV2", [self.list, exact, lengths], "tensor<?x2xf32>", "tensor<?xi64>")
            self.results += [item, *joined]

    def text(self):
        steps = self.random.choices([self.push, self.set, self.scatter, self.resize, self.pop, self.read], k=3)
        for step in [*steps, self.set, self.read]:
            step()
        types = ", ".join(self.types[value] for value in self.results)
        body = "\n".join([*self.lines, f"return {', '.join(self.results)} : {types}"])
        return f"func.func @main(%x: {self.types['%x']}) -> ({types}) {{\n{body}\n}}"
