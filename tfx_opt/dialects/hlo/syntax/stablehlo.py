"""Declares the formats of `stablehlo`."""

from tfx_opt.dialects.hlo.dialect import STABLEHLO
from tfx_opt.dialects.hlo.syntax.formats import declare_formats

declare_formats(STABLEHLO)
