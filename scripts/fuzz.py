"""Feed the readers seeded mutations of our own tests, and run every pass on every test input.

    python scripts/fuzz.py text --count 100000 --seed 1

The only outcomes allowed are IR that verifies and reads back, or a located error. Each other
outcome, and each pass that leaves it to the verifier to refuse its output, is shown once, with its input
saved.
"""

from __future__ import annotations

import argparse
import io
import random
import re
import signal
import sys
import tempfile
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import partial
from pathlib import Path

import cramjam
import numpy as np

import tfx_opt
from tfx_opt.dialects.hlo.bytecode.artifact import portable_artifact
from tfx_opt.dialects.tf import protos
from tfx_opt.dialects.tf.ops.tf_saved_model import signatures
from tfx_opt.dialects.tfrt.execution.entries import run_in_turn
from tfx_opt.dialects.tfrt.execution.executor import Executor
from tfx_opt.formats.access import input_format
from tfx_opt.formats.bef.decoder import decode as decode_bef
from tfx_opt.formats.bef.exporter import export_module
from tfx_opt.formats.bef.sections import Output, join_sections, split_sections
from tfx_opt.formats.bytecode import module_from_bytes
from tfx_opt.formats.bytecode.layout import Version
from tfx_opt.formats.bytecode.writer import write_module
from tfx_opt.formats.graphdef.boundary import Boundary
from tfx_opt.formats.graphdef.exporter import ExportOptions, export_graph
from tfx_opt.formats.graphdef.files import read_message
from tfx_opt.formats.graphdef.importer import Importer, ImportOptions, import_graph
from tfx_opt.formats.input_file import InputFile
from tfx_opt.formats.options import FormatError
from tfx_opt.formats.saved_model.checkpoint import Checkpoint
from tfx_opt.formats.saved_model.folder import Folder
from tfx_opt.formats.saved_model.importer import Selection, import_model
from tfx_opt.formats.saved_model.meta_file import read_meta_file
from tfx_opt.formats.saved_model.sorted_table import read_table
from tfx_opt.formats.tflite.decoding import Decoder
from tfx_opt.formats.tflite.encoding import encode
from tfx_opt.formats.tflite.format import TensorFlowLite
from tfx_opt.formats.tflite.schema import ENUMS, Table, fields_of
from tfx_opt.ir.diagnostics import handling_diagnostics
from tfx_opt.ir.locations import Source
from tfx_opt.pipeline.plan import parse_pipeline
from tfx_opt.pipeline.registry import pass_names
from tfx_opt.text.parser import parse_module
from tfx_opt.text.sources import decode, split

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests/unit"))
import saved_models  # noqa: E402

PATIENCE_SECONDS = 20
PASSED_THROUGH = re.compile("Op type not registered|is not a device name|cannot be functionalized")
"""What the writer leaves as the IR has it, and the reader of SavedModels refuses."""
TOKEN = re.compile(rb'"(?:[^"\\\n]|\\.)*"|[%@^#!]?[\w.$-]+|\s+|.', re.DOTALL)
EXTREMES = [
    b"0",
    b"-1",
    b"1",
    b"2",
    b"65536",
    b"2147483648",
    b"-9223372036854775808",
    b"9" * 30,
    b"1.0e999",
    b'""',
    b"\xff",
]
Case = tuple[str, bytes, Callable[[], object]]
"""What is being tried, the input to save if it goes wrong, and the trial."""


class HangError(BaseException):
    """Not an `Exception`, so that nothing in the product takes it for one of its own."""


class InvalidOutputError(Exception):
    """The user gets a located error, but from the verifier: the pass should have refused the input itself."""


def corpus(folders: list[Path], suffix: str = ".mlir") -> list[bytes]:
    paths = [path for folder in folders for path in sorted(folder.rglob(f"*{suffix}")) if "Output" not in path.parts]
    chunks = [chunk.text for path in paths for chunk in split(Source(path.read_text(encoding="utf-8")))]
    return [re.sub(r"(?m)^\s*(//|# ).*\n", "", chunk).encode() for chunk in chunks]


def kind_of(token: bytes) -> bytes:
    return b"0" if token.lstrip(b"-")[:1].isdigit() else token[:1]


def mutate(rng: random.Random, data: bytes, donor: bytes) -> bytes:
    """Mostly swaps a token for one of its kind, since such input gets past the grammar."""
    tokens, spare = TOKEN.findall(data) or [b""], TOKEN.findall(donor) or [b""]
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at, roll = rng.randrange(len(tokens)), rng.random()
        if roll < 0.5:
            at = rng.choice([i for i, token in enumerate(tokens) if len(token.strip()) > 1 or token.isdigit()] or [at])
            alike = [token for token in rng.choice([tokens, spare]) if kind_of(token) == kind_of(tokens[at])]
            tokens[at] = rng.choice(EXTREMES if kind_of(tokens[at]) == b"0" else alike or spare)
        elif roll < 0.65:
            tokens[at : at + rng.choice([1, 2, 3, 5, 9])] = [b""]
        elif roll < 0.8:
            start = rng.randrange(len(spare))
            tokens[at:at] = spare[start : start + rng.choice([1, 3, 10])]
        elif roll < 0.97:
            lines = b"".join(tokens).splitlines(keepends=True) or [b""]
            moved = lines.pop(rng.randrange(len(lines))) if roll < 0.92 else rng.choice(lines)
            lines.insert(rng.randint(0, len(lines)), moved if roll > 0.86 else b"")
            tokens = TOKEN.findall(b"".join(lines)) or [b""]
        else:
            tokens = tokens[: at + 1]
    return b"".join(tokens)


def mutate_bytes(rng: random.Random, data: bytes) -> bytes:
    """A few bytes changed, and now and then the end cut off."""
    changed = bytearray(data)
    for at in rng.choices(range(len(data)), k=rng.choice([1, 1, 3]) if data else 0):
        changed[at] = rng.choice([changed[at] ^ 1 << rng.randrange(8), rng.randrange(24)])
    return bytes(changed[: rng.randint(0, 10 * len(data))])


def reading(data: bytes, shortcuts: bool) -> str | None:
    try:
        module = parse_module(Source(decode(data)), allow_unregistered=True, shortcuts=shortcuts)
    except tfx_opt.DiagnosticError:
        return None
    return tfx_opt.to_text(module, generic=True, debug_info=True)


def read_transform_and_read_back(data: bytes, pipeline: str) -> None:
    assert reading(data, shortcuts=True) == reading(data, shortcuts=False), "the shortcuts change the meaning"
    module = tfx_opt.parse(data, allow_unregistered_dialect=True)
    try:
        tfx_opt.run_pipeline(module, pipeline)
    except tfx_opt.DiagnosticError as error:
        if "the IR was valid before the pass" in str(error):
            raise InvalidOutputError(error.diagnostics[0].message) from None
        raise
    try:
        tfx_opt.parse(tfx_opt.to_text(module), allow_unregistered_dialect=True)
    except tfx_opt.DiagnosticError as error:
        raise AssertionError(f"unreadable output: {error.diagnostics[0].message}") from None


def ir_case(data: bytes, pipeline: str) -> Case:
    return pipeline, data, lambda: read_transform_and_read_back(data, pipeline)


def text_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Mutated IR. What still verifies goes through a pass too."""
    inputs = corpus(args.inputs)
    while True:
        yield ir_case(mutate(rng, rng.choice(inputs), rng.choice(inputs)), rng.choice(args.passes))


def pass_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Every pass on every input, in a random order."""
    pairs = [(data, name) for data in corpus(args.inputs) for name in args.passes]
    rng.shuffle(pairs)
    return (ir_case(*pair) for pair in pairs)


def pipeline_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    texts = [str(parse_pipeline(",".join(rng.choices(pass_names(), k=3)))).encode() for _ in range(100)]
    while True:
        data = mutate(rng, rng.choice(texts), rng.choice(texts))
        yield "pipeline", data, lambda data=data: parse_pipeline(data.decode(errors="replace"))


def import_export_and_import(data: bytes, options: ImportOptions) -> None:
    input_format(InputFile(data))
    graph, origin = read_message("GraphDef", data, "fuzz.pb")
    importer = Importer(graph, options, origin)
    importer.add_entry("main", importer.completed(Boundary()))
    module = importer.finish()
    text, exported = tfx_opt.to_text(module), export_graph(module, ExportOptions(for_session=True))
    try:
        tfx_opt.parse(text)
        import_graph(exported, options=ImportOptions(infer_shapes=False))
    except tfx_opt.DiagnosticError as error:
        raise AssertionError(f"unreadable output: {error.diagnostics[0].message}") from None


def graph_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """GraphDefs: mutated text, and binaries with a few bytes changed or cut off."""
    inputs = corpus(args.inputs, ".pbtxt")
    while True:
        data = mutate(rng, rng.choice(inputs), rng.choice(inputs))
        if rng.random() < 0.4:
            with suppress(protos.ProtoError):
                data = mutate_bytes(rng, protos.encode(protos.parse_text("GraphDef", rng.choice(inputs))))
        options = ImportOptions(infer_shapes=rng.random() < 0.7, upgrade_legacy=rng.random() < 0.3)
        yield "graph", data, lambda data=data, options=options: import_export_and_import(data, options)


def export_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Mutated executor graphs, exported in either form."""
    inputs = [re.sub(rb"func @\w+", b"func @main", data, count=1) for data in corpus(args.inputs) if b"wraps" in data]
    while True:
        data = rng.choice([rng.choice(inputs), mutate(rng, rng.choice(inputs), rng.choice(inputs))])
        options = ExportOptions(for_session=rng.random() < 0.5, entry_to_library=rng.random() < 0.3)
        yield "export", data, lambda data=data, options=options: export_graph(tfx_opt.parse(data), options)


def sample_checkpoint(shards: int) -> saved_models.CheckpointWriter:
    writer = saved_models.CheckpointWriter(shards)
    writer.add(b"bias", np.ones(3, np.float32)).add(b"words", np.array([b"a", b"bc"], object))
    return writer.add_in_rows(b"kernel", np.ones((4, 2), np.int32), [(0, 1), (1, 4)])


def checkpoint_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Checkpoints whose index is mutated and then given right checksums, so that the reader has to believe it."""
    with tempfile.TemporaryDirectory() as folder:
        while True:
            writer = sample_checkpoint(shards=rng.choice([1, 2]))
            key, donor = rng.choices(list(writer.entries), k=2)
            data = mutate(rng, *[protos.to_text(writer.entries[name]).encode() for name in (key, donor)])
            with suppress(protos.ProtoError):
                writer.entries[key] = protos.parse_text("BundleEntryProto", data)
                writer.write(Path(folder))
                yield "checkpoint", data, lambda: read_tensors(folder, [b"bias", b"words", b"kernel"])


def read_tensors(folder: str, names: list[bytes]) -> None:
    checkpoint = Checkpoint(Folder(folder))
    for name in names:
        checkpoint.tensor(name, "")


def snappy_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Indexes with a block that is damaged before or after it is compressed, and then given a right checksum."""

    def pack(block: bytes) -> bytes:
        roll = rng.random()
        packed = bytes(cramjam.snappy.compress_raw(mutate_bytes(rng, block) if roll < 0.15 else block))
        return (mutate_bytes(rng, packed) if roll > 0.85 else packed) + b"\1"

    with tempfile.TemporaryDirectory() as folder:
        sample_checkpoint(shards=1).write(Path(folder))
        index = Path(folder, "variables/variables.index")
        entries = read_table(index.read_bytes())
        while True:
            index.write_bytes(data := saved_models.table(entries, pack=pack))
            yield "index", data, lambda: read_tensors(folder, [b"bias", b"words", b"kernel"])


def sample_meta_graph(is_resource: bool) -> bytes:
    """The text of what a TF1 Saver writes for y = x * w."""
    node, strings = saved_models.node, saved_models.strings
    number, pair = "type: DT_FLOAT", "shape { dim { size: 2 } }"
    variable, read, assign, type_name = (
        ("VarHandleOp", "ReadVariableOp", "AssignVariableOp", "dtype")
        if is_resource
        else ("VariableV2", "Identity", "Assign", "T")
    )
    nodes = [
        node("x", "Placeholder", dtype=number, shape=pair),
        node("w", variable, dtype=number, shape=pair, shared_name='s: "w"'),
        node("w/read", read, "w", **{type_name: number}),
        node("y", "Mul", "x", "w/read", T=number),
        node("table", "HashTableV2", key_dtype="type: DT_STRING", value_dtype="type: DT_STRING"),
        node("fill", "LookupTableImportV2", "table", "names", "slices", Tin="type: DT_STRING", Tout="type: DT_STRING"),
        node("prefix", "Placeholder", dtype="type: DT_STRING"),
        strings("names", ["w"]),
        strings("slices", [""]),
        node("saved", "RestoreV2", "prefix", "names", "slices", dtypes=f"list {{ {number} }}"),
        node("set", assign, "w", "saved", **{type_name: number}),
        node("restore", "NoOp", "^set"),
    ]
    return f"""graph_def {{\n{"".join(nodes)} versions {{ producer: 1000 }} }}
        saver_def {{ filename_tensor_name: "prefix:0" restore_op_name: "restore" }}
        collection_def {{ key: "table_initializer" value {{ node_list {{ value: "fill" }} }} }}
        {saved_models.signature("serving_default", {"x": "x:0"}, {"y": "y:0"})}""".encode()


def import_meta_file(data: bytes, path: Path, selection: Selection) -> None:
    text = tfx_opt.to_text(import_model(read_meta_file(data, str(path)), selection, ImportOptions()))
    try:
        tfx_opt.parse(text)
    except tfx_opt.DiagnosticError as error:
        raise AssertionError(f"unreadable output: {error.diagnostics[0].message}") from None


def meta_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """`.meta` files, as mutated text or bytes, with or without a sound checkpoint beside them."""
    texts = [sample_meta_graph(is_resource) for is_resource in (False, True)]
    binaries = [protos.encode(protos.parse_text("MetaGraphDef", text)) for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        saved_models.CheckpointWriter().add(b"w", np.ones(2, np.float32)).write(Path(folder))
        while True:
            is_text = rng.random() < 0.5
            data = mutate(rng, *rng.choices(texts, k=2)) if is_text else mutate_bytes(rng, rng.choice(binaries))
            path = Path(folder, "variables", "variables.meta" if rng.random() < 0.9 else "alone.meta")
            boundary = rng.choice([None, Boundary(fetches=["y"])])
            selection = Selection(boundary=boundary, lift_variables=rng.random() < 0.7)
            yield "meta", data, partial(import_meta_file, data, path, selection)


def typed_arguments(function: tfx_opt.Func) -> set[tuple[object, ...]]:
    """By key or by variable, since the order of a signature's variables means nothing."""
    return {(type, *attributes.values()) for type, attributes in zip(function.type.inputs, function.argument_attrs())}


def write_and_read(data: bytes, path: str) -> None:
    """What is written must be read back, and be written again with the same signatures."""
    module = tfx_opt.parse(data)
    tfx_opt.save(module, f"{path}/first/")
    try:
        first = tfx_opt.load(f"{path}/first", all_signatures=True)
        tfx_opt.save(first, f"{path}/second/")
        second = tfx_opt.load(f"{path}/second", all_signatures=True)
    except tfx_opt.DiagnosticError as error:
        if PASSED_THROUGH.search(error.diagnostics[0].message):
            raise
        raise AssertionError(f"unreadable output: {error.diagnostics[0].message}") from None
    keys = [[(each.symbol, typed_arguments(each)) for each in signatures(model)] for model in (first, second)]
    assert keys[0] == keys[1], "the signatures have changed"


def saved_model_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """IR, whole or mutated, written as a SavedModel. Half of it has variables or initializers."""
    inputs = [data for data in corpus(args.inputs) if b'"tf.' in data]
    with_state = [data for data in inputs if b"tf_saved_model" in data] or inputs
    with tempfile.TemporaryDirectory() as folder:
        while True:
            data, donor = rng.choices(rng.choice([inputs, with_state]), k=2)
            data = rng.choice([data, mutate(rng, data, donor)])
            yield "saved-model", data, partial(write_and_read, data, folder)


def write_tflite(module: tfx_opt.Module) -> bytes:
    return b"".join(TensorFlowLite().write(module, flex_ops=True, custom_ops=True))


def read_write_and_read(data: bytes) -> None:
    module = tfx_opt.load(data)
    text, written = tfx_opt.to_text(module), write_tflite(module)
    try:
        tfx_opt.parse(text)
        tfx_opt.load(written)
    except tfx_opt.DiagnosticError as error:
        raise AssertionError(f"unreadable output: {error.diagnostics[0].message}") from None


def mutate_tables(rng: random.Random, data: bytes) -> bytes:
    """One field is changed or dropped, and the offsets stay right, so that the reader has to believe it."""
    tables = [Decoder(data).root("Model")]
    for table in tables:
        for value in vars(table).values():
            tables += [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, Table)]
    table = rng.choice(tables)
    for field in rng.sample(list(fields_of(table.kind).values()), min(1, len(fields_of(table.kind)))):
        numbers = [0, 1, 2, 3, 7, 127, *[-1, -2, (1 << 31) - 1] * (field.code in ("i", "q", "f"))]
        if field.code is None:
            value = None
        elif field.is_vector:
            value = rng.choices(list(ENUMS.get(field.type, numbers)), k=rng.randrange(5))
        else:
            value = rng.choice(list(ENUMS.get(field.type, [0, 1] if field.code == "?" else numbers)))
        setattr(table, field.name, value)
    return b"".join(encode(tables[0]))


def tflite_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Flatbuffers with a few bytes changed or cut off, with a field changed, or written from mutated IR."""
    texts, files = corpus([ROOT / "tests/lit/formats/tflite"]), []
    for text in [text for text in corpus(args.inputs) if b"tfl." in text]:
        with suppress(tfx_opt.DiagnosticError):
            files.append(write_tflite(tfx_opt.parse(text)))
    while True:
        if rng.random() < 0.2:
            data = mutate(rng, *rng.choices(texts, k=2))
            yield "tfl", data, lambda data=data: write_tflite(tfx_opt.parse(data))
        else:
            data = rng.choice([mutate_bytes, mutate_tables])(rng, rng.choice(files))
            yield "tflite", data, partial(read_write_and_read, data)


def write_bef(text: bytes, strip: bool = False) -> bytes:
    return b"".join(export_module(tfx_opt.parse(text, allow_unregistered_dialect=True), strip))


def read_bef(data: bytes) -> None:
    module = tfx_opt.load(data, format="bef")
    text, written = tfx_opt.to_text(module), b"".join(export_module(module))
    try:
        tfx_opt.parse(text, allow_unregistered_dialect=True)
        tfx_opt.load(written)
    except tfx_opt.DiagnosticError as error:
        raise AssertionError(f"unreadable output: {error.diagnostics[0].message}") from None


def run_bef(data: bytes) -> None:
    program = decode_bef(InputFile(data))
    with redirect_stdout(io.StringIO()):
        run_in_turn(Executor(program, max_steps=500), list(program.named.values()))


def mutate_section(rng: random.Random, data: bytes) -> bytes:
    """One section is damaged, and the sizes stay right, so that the reader has to look inside."""
    sections = {id: Output(cursor.take(cursor.left)) for id, cursor in split_sections(InputFile(data)).items()}
    id = rng.choice(list(sections))
    sections[id] = Output(mutate_bytes(rng, sections[id]))
    return b"".join(join_sections(sections))


def bef_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """BEF files, damaged or written from mutated IR, which are then read back or run."""
    texts, files = [text for text in corpus(args.inputs) if b"tfrt.return" in text], []
    for text in texts:
        with suppress(tfx_opt.DiagnosticError):
            files += [write_bef(text), write_bef(text), write_bef(text, strip=True)]
    while True:
        use = rng.choice([read_bef, run_bef])
        if rng.random() < 0.25:
            data = mutate(rng, *rng.choices(texts, k=2))
            yield "tfrt", data, lambda data=data, use=use: use(write_bef(data))
        else:
            data = rng.choice([mutate_bytes, mutate_section])(rng, rng.choice(files))
            yield use.__name__, data, partial(use, data)


def read_bytecode_and_back(data: bytes) -> None:
    module = module_from_bytes(data, allow_unregistered=True)
    text = tfx_opt.to_text(module, generic=True)
    with suppress(FormatError):  # A resource may have an alignment that we read, but do not write.
        written = b"".join(write_module(module, Version.LATEST))
        try:
            again = module_from_bytes(written, allow_unregistered=True)
            tfx_opt.parse(tfx_opt.to_text(module), allow_unregistered_dialect=True)
        except tfx_opt.DiagnosticError as error:
            raise AssertionError(f"unreadable output: {error.diagnostics[0].message}") from None
        assert tfx_opt.to_text(again, generic=True) == text, "the round trip changes it"
    with suppress(tfx_opt.DiagnosticError):
        portable_artifact(module)


def mutate_numbers(rng: random.Random, data: bytes) -> bytes:
    """One small number becomes another, so that the file keeps its structure."""
    at = rng.choice([at for at, byte in enumerate(data) if byte & 1 and not 0x60 < byte < 0x7B])
    return data[:at] + bytes([rng.choice([data[at] + 2, data[at] - 2, rng.randrange(64)]) & 0xFF | 1]) + data[at + 1 :]


def bytecode_cases(rng: random.Random, args: argparse.Namespace) -> Iterator[Case]:
    """Damaged bytecode and portable artifacts: ours, and what mlir-opt and jaxlib wrote."""
    texts = corpus(args.inputs)
    of_hlo = [text for text in texts if b"stablehlo." in text] or texts
    recorded = [path.read_bytes() for path in sorted(ROOT.glob("tests/lit/formats/bytecode/Inputs/*.mlirbc"))]
    while True:
        roll, sound = rng.random(), rng.choice(recorded)
        with suppress(tfx_opt.DiagnosticError), handling_diagnostics(lambda _: None):
            if roll < 0.4:
                module = tfx_opt.parse(rng.choice(texts), allow_unregistered_dialect=True)
                sound = b"".join(write_module(module, rng.randint(0, Version.LATEST)))
            elif roll < 0.7:
                sound = portable_artifact(tfx_opt.parse(rng.choice(of_hlo)), rng.choice(["0.9.0", "1.0.0", "1.17.0"]))
        for _ in range(10):
            data = rng.choice([mutate_bytes, mutate_numbers])(rng, sound)
            yield "bytecode", data, partial(read_bytecode_and_back, data)


TARGETS = {
    "text": text_cases,
    "passes": pass_cases,
    "pipeline": pipeline_cases,
    "graphs": graph_cases,
    "export": export_cases,
    "checkpoints": checkpoint_cases,
    "snappy": snappy_cases,
    "meta": meta_cases,
    "saved-models": saved_model_cases,
    "tflite": tflite_cases,
    "bef": bef_cases,
    "bytecode": bytecode_cases,
}


def attempt(trial: Callable[[], object]) -> str:
    """Gives "accepted", "refused", or what went wrong and where."""
    signal.alarm(PATIENCE_SECONDS)
    try:
        with handling_diagnostics(lambda _: None), redirect_stderr(io.StringIO()):
            trial()
    except (tfx_opt.DiagnosticError, tfx_opt.PipelineError):
        return "refused"
    except (Exception, HangError) as error:
        cause = error.__cause__ or error
        frame = traceback.extract_tb(cause.__traceback__)[-1]
        return f"{Path(frame.filename).name}:{frame.lineno}: {type(cause).__name__}: {str(cause)[:150]}"
    finally:
        signal.alarm(0)
    return "accepted"


def give_up(*_: object) -> None:
    raise HangError


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="+", choices=TARGETS)
    parser.add_argument("--count", type=int, default=1000, help="cases for each target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--inputs", type=Path, nargs="+", default=[ROOT / "tests/lit", ROOT / "examples"])
    parser.add_argument("--passes", nargs="+", default=pass_names())
    args = parser.parse_args()
    signal.signal(signal.SIGALRM, give_up)
    sys.setrecursionlimit(20_000)
    faults: set[str] = set()
    status = 0
    for target in args.targets:
        tally: Counter[str] = Counter()
        for _, (what, data, trial) in zip(range(args.count), TARGETS[target](random.Random(args.seed), args)):
            outcome = attempt(trial)
            is_fault = outcome not in ("accepted", "refused")
            is_caught = InvalidOutputError.__name__ in outcome
            tally["caught by the verifier" if is_caught else "faulty" if is_fault else outcome] += 1
            status |= is_fault and not is_caught
            if is_fault and (kind := re.sub(r"'.*'|\d+(?!\d*:)", "", outcome)) not in faults:
                faults.add(kind)
                with tempfile.NamedTemporaryFile(prefix="fuzz-", delete=False) as file:
                    file.write(data)
                print(f"{what} {file.name}: {outcome}", flush=True)
        print(f"{target}: {', '.join(f'{count} {outcome}' for outcome, count in sorted(tally.items()))}", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
