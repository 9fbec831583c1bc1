"""A SavedModel's folder or a `.meta` file as a module, by the options of the format."""

from __future__ import annotations

from tfx_opt.dialects.builtin import Module
from tfx_opt.formats.graphdef.reading import boundary_from, import_options_from, names_in
from tfx_opt.formats.graphdef.recognition import message_in, require_within_limit
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import FormatError
from tfx_opt.formats.saved_model.folder import Folder
from tfx_opt.formats.saved_model.format import ModelOptions
from tfx_opt.formats.saved_model.importer import Selection, import_model, import_saved_model
from tfx_opt.formats.saved_model.meta_file import read_meta_file
from tfx_opt.formats.saved_model.meta_graph import read_saved_model


def read_folder(file: InputFile, options: ModelOptions) -> Module:
    if not file.is_folder:
        is_part = message_in(file) == "saved model"
        error = file.error("this is part of a SavedModel" if is_part else "a SavedModel is a folder, and this is not")
        raise error.hint("give the folder that holds it" if is_part else "give the folder that holds saved_model.pb")
    selection = _selection(options)
    if options.get("object_graph"):
        from tfx_opt.formats.saved_model.object_importer import import_objects

        if selection.boundary is not None:
            raise FormatError("an object graph takes no feeds or fetches; give -tf-savedmodel-exported-names")
        model = read_saved_model(Folder(file.name), selection.tags)
        return import_objects(model, selection, import_options_from(options))
    return import_saved_model(file.name, selection, import_options_from(options))


def read_meta_graph(file: InputFile, options: ModelOptions) -> Module:
    if options.get("object_graph"):
        raise FormatError("only a SavedModel's folder has an object graph")
    require_within_limit(file.size, file.name)
    return import_model(read_meta_file(file.read(), file.name), _selection(options), import_options_from(options))


def _selection(options: ModelOptions) -> Selection:
    tags, names, boundary = options.get("tags"), options.get("signatures"), boundary_from(options)
    is_cut = bool(boundary.feeds or boundary.fetches or boundary.control_outputs)
    if is_cut and names:
        raise FormatError("give either -tf-savedmodel-exported-names, or feeds and fetches")
    return Selection(
        tags=None if tags is None else names_in(tags),
        signatures=names_in(names or options.get("entry")),
        boundary=boundary if is_cut else None,
        single_entry=not options.get("all_signatures"),
        skip_keras_copy=options.get("skip_keras_copy", False),
        lift_variables=options.get("lift_variables") is not False,
        allow_outside_assets=options.get("allow_outside_assets", False),
    )
