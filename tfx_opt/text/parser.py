"""Text to IR."""

from __future__ import annotations

from collections.abc import Collection

from tfx_opt.dialects.builtin import Module
from tfx_opt.ir import Attribute, Block, Location, Region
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
    reader.scopes[0].open_block(Block())
    try:
        reader.parse("file")
    except GrammarHasGrown:
        return parse_module(source, allow_unregistered=allow_unregistered, shortcuts=shortcuts)
    region = reader.close_scope()
    module = module_of(region, source.name, {spec.dialect for spec in reader.specs.values()}, reader.is_old)
    module.metadata.update(reader.metadata)
    if reader.later_locations:
        _fill_in_locations(module, reader)
    verify(module)
    return module


def module_of(file: Region, name: str, dialects: Collection[str], is_old: bool = False) -> Module:
    """The module that the ops at the top of a file amount to, with the old forms of these dialects made new."""
    names = [each for each in UPGRADES.names() if each in dialects or (is_old and each not in DIALECTS)]
    for upgrade in dict.fromkeys([upgrade for each in names for upgrade in UPGRADES.of(each)]):
        upgrade(file)
    module = file.entry.first
    if isinstance(module, Module) and module is file.entry.last:
        module.detach()
        return module
    return Module.create("builtin.module", regions=[file], location=FileLoc(name, 0, 0))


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
