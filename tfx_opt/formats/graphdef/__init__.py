"""GraphDefs in and out, without TensorFlow.

`files` reads them, `importer` turns them into IR and `exporter` turns IR into them.
"""
