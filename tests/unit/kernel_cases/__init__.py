"""Seeded calls of the kernels, for the unit tests and for scripts/compare_kernels.py."""

from collections import defaultdict
from functools import cache

from kernel_cases import arrays, deployed, elementwise, nans, networks, products, sparse, stateful, text
from kernel_cases.case import Inputs

ON_NANS = " on NaNs"
"""Ends the name under which an op's cases from `nans` are listed."""


@cache
def cases_by_op():
    found = defaultdict(list)
    for module in (elementwise, arrays, networks, stateful, text, sparse, deployed, products, nans):
        for make_cases in module.GROUPS:
            for case in make_cases(Inputs()):
                found[case.op + ON_NANS * (module is nans)].append(case)
    return dict(sorted(found.items()))
