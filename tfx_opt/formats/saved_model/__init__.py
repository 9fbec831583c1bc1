"""SavedModels, without TensorFlow: `importer` turns their signatures into IR, with the values in the `checkpoint`."""
