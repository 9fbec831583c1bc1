"""Text to IR."""

from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Attribute, Block, Location
from tfx_opt.ir.diagnostics import error_at
from tfx_opt.ir.dialect import DIALECTS
from tfx_opt.ir.locations import FileLoc, LocationAttr, Source
from tfx_opt.ir.verifier import verify
from tfx_opt.text.hooks import PLUGIN_LOADERS, UPGRADES
from tfx_opt.text.reader import GrammarHasGrown, LaterLocation, Reader


def parse_module(source: Source, *, allow_unregistered: bool = False, shortcuts: bool | None = None) -> Module:
    """Read and verify a file. Unless it holds just one module, its ops are put in a new one."""
    for load in PLUGIN_LOADERS.of("installed"):
        load()
    reader = Reader(source, allow_unregistered, shortcuts)
    top = reader.scopes[0].open_block(Block())
    try:
        reader.parse("file")
    except GrammarHasGrown:
        return parse_module(source, allow_unregistered=allow_unregistered, shortcuts=shortcuts)
    region = reader.close_scope()
    dialects = {spec.dialect for spec in reader.specs.values()}
    names = [name for name in UPGRADES.names() if name in dialects or (reader.is_old and name not in DIALECTS)]
    for upgrade in dict.fromkeys([upgrade for name in names for upgrade in UPGRADES.of(name)]):
        upgrade(region)
    if isinstance(top.first, Module) and top.first is top.last:
        module = top.first
        module.detach()
    else:
        module = Module.create("builtin.module", regions=[region], location=FileLoc(source.name, 0, 0))
    module.metadata.update(reader.metadata)
    if reader.later_locations:
        _fill_in_locations(module, reader)
    verify(module)
    return module


def parse_attribute(text: str) -> Attribute:
    attribute: Attribute = Reader(Source(text)).parse("attribute")
    return attribute


def _fill_in_locations(module: Module, reader: Reader) -> None:
    meanings: dict[Location, Location] = {later: _meaning(later, reader) for later in reader.later_locations.values()}
    for op in module.walk():
        op.location = meanings.get(op.location, op.location)
        for region in op.regions:
            for block in region.blocks:
                for argument in block.arguments:
                    argument.location = meanings.get(argument.location, argument.location)


def _meaning(later: LaterLocation, reader: Reader) -> Location:
    attribute = reader.attribute_aliases.get(later.alias)
    if attribute is None:
        raise error_at(later.first_use, f"operation location alias '{later.alias}' was never defined")
    if not isinstance(attribute, LocationAttr):
        raise error_at(later.first_use, f"expected location, but found '{attribute}'")
    return attribute.value
