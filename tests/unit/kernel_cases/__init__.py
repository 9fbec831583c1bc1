"""Seeded calls of the kernels, for the unit tests and for scripts/compare_kernels.py."""

from collections import defaultdict
from functools import cache

from kernel_cases import arrays, elementwise, networks, stateful
from kernel_cases.case import Inputs


@cache
def cases_by_op():
    found = defaultdict(list)
    for module in (elementwise, arrays, networks, stateful):
        for make_cases in module.GROUPS:
            for case in make_cases(Inputs()):
                found[case.op].append(case)
    return dict(sorted(found.items()))
