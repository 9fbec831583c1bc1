"""Which blocks of a region every path must pass through."""

from __future__ import annotations

from collections.abc import Sequence

from tfx_opt.ir.block import Block, Region


def successors_of(block: Block) -> Sequence[Block]:
    return () if block.last is None else block.last.successors


def reverse_post_order(region: Region) -> list[Block]:
    """The reachable blocks, each after all that dominate it."""
    order, seen = [], {region.entry}
    path = [(region.entry, iter(successors_of(region.entry)))]
    while path:
        block, successors = path[-1]
        if (target := next((target for target in successors if target not in seen), None)) is None:
            order.append(block)
            path.pop()
        else:
            seen.add(target)
            path.append((target, iter(successors_of(target))))
    return order[::-1]


def dominator_tree(region: Region) -> dict[Block, list[Block]]:
    """Each reachable block's children, by Cooper, Harvey and Kennedy's iteration."""
    blocks = reverse_post_order(region)
    numbers = {block: number for number, block in enumerate(blocks)}
    predecessors: list[list[int]] = [[] for _ in blocks]
    for number, block in enumerate(blocks):
        for target in successors_of(block):
            predecessors[numbers[target]].append(number)
    parents = {0: 0}

    def common_ancestor(a: int, b: int) -> int:
        while a != b:
            a, b = (parents[a], b) if a > b else (a, parents[b])
        return a

    changed = True
    while changed:
        changed = False
        for number in range(1, len(blocks)):
            parent, *others = [source for source in predecessors[number] if source in parents]
            for other in others:
                parent = common_ancestor(parent, other)
            changed |= parents.get(number) != parent
            parents[number] = parent
    tree: dict[Block, list[Block]] = {block: [] for block in blocks}
    for number in range(1, len(blocks)):
        tree[blocks[parents[number]]].append(blocks[number])
    return tree
