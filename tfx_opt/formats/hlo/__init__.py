"""XLA's HLO. `exporter` describes a module as a `Program`, which `text_writer` or `proto_writer` spells."""
