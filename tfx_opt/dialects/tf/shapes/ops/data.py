"""Input pipelines, checkpoints, parsing, summaries, and the ops that call functions."""

from __future__ import annotations

from tfx_opt.dialects.tf.shapes.query import Query
from tfx_opt.dialects.tf.shapes.registry import shape_of
from tfx_opt.ir import DYNAMIC, DenseStringsAttr
from tfx_opt.shapes.dims import SCALAR, VECTOR, Dims, dim, joined, plus, require


@shape_of("""
    AnonymousIterator AnonymousIteratorV2 AnonymousIteratorV3 AnonymousMemoryCache AnonymousMultiDeviceIterator
    AnonymousMultiDeviceIteratorV3 AnonymousRandomSeedGenerator AnonymousSeedGenerator DummyMemoryCache
    DummySeedGenerator Iterator IteratorV2 IteratorFromStringHandle IteratorFromStringHandleV2 IteratorToStringHandle
    IteratorGetNextAsOptional OneShotIterator MultiDeviceIterator MultiDeviceIteratorFromStringHandle
    MultiDeviceIteratorInit MultiDeviceIteratorToStringHandle BatchDataset BatchDatasetV2 CacheDataset CacheDatasetV2
    ConcatenateDataset FilterDataset FinalizeDataset FlatMapDataset GeneratorDataset InterleaveDataset
    MapAndBatchDataset MapDataset ModelDataset OptimizeDataset OptimizeDatasetV2 OptionsDataset PaddedBatchDatasetV2
    ParallelMapDataset ParallelMapDatasetV2 PrefetchDataset RangeDataset RepeatDataset ShardDataset ShuffleDataset
    ShuffleDatasetV2 ShuffleDatasetV3 ShuffleAndRepeatDatasetV2 SkipDataset TakeDataset TakeWhileDataset TensorDataset
    TensorSliceDataset TextLineDataset TFRecordDataset ZipDataset ReadFile ShardedFilename SummaryWriter MergeSummary
    ScalarSummary HistogramSummary Timestamp DeviceIndex
""")
def scalar(op: Query) -> Dims:
    return SCALAR


@shape_of("SerializeIterator")
def vector(op: Query) -> Dims:
    return VECTOR


@shape_of("""
    IteratorGetNext IteratorGetNextSync MultiDeviceIteratorGetNextFromShard OptionalGetValue ReduceDataset
    UncompressElement If StatelessIf Case StatelessCase
""")
def declared_outputs(op: Query) -> list[Dims] | None:
    """For most of these ops, the IR keeps `output_shapes` in the result types."""
    return (op.shapes_attr("output_shapes") or None) if op.has("output_shapes") else None


@shape_of("While StatelessWhile")
def loop(op: Query) -> list[Dims] | None:
    return declared_outputs(op) or (None if op.has("shape_invariant") else op.shapes)


@shape_of("SymbolicGradient")
def symbolic_gradient(op: Query) -> list[Dims]:
    """The gradient for a variable has the shape of its value."""
    return [op.held_shape(index) if op.held(index) else op.shape(index) for index in range(op.result_count)]


@shape_of("""
    BatchFunction PartitionedCall StatefulPartitionedCall TPUPartitionedCall RemoteCall Restore PyFunc EagerPyFunc
    Recv _Recv _HostRecv
""")
def decided_elsewhere(op: Query) -> Dims:
    return None


@shape_of("RestoreV2")
def restore(op: Query) -> list[Dims] | None:
    """A tensor that is restored in part names its whole shape and the slice: "4 5 0,2:-"."""
    slices = op.constant(2)
    if not isinstance(slices, DenseStringsAttr) or slices.size != op.result_count:
        return None
    texts = slices.values * op.result_count if slices.is_splat else slices.values
    return [_slice_shape(*text.split()) if text.strip() else None for text in texts]


def _slice_shape(*words: bytes) -> Dims:
    pairs = zip(words[:-1], words[-1].split(b":"), strict=True)
    return tuple([int(whole if extent == b"-" else extent.partition(b",")[2]) for whole, extent in pairs])


@shape_of("ParseExample ParseExampleV2")
def parse_example(op: Query) -> list[Dims] | None:
    """Indices, values and shapes of the sparse features; the dense ones; values and splits of the ragged ones."""
    batch = op.ranked(0, 1) if op.name == "ParseExample" else op.shape(0)
    require(len(batch or ()) <= 1, "the examples must be a scalar or a vector")
    dense = [joined(batch, shape) for shape in op.shapes_attr("dense_shapes")]
    sparse = (op.result_count - len(dense)) // 3 if op.name == "ParseExample" else op.int_attr("num_sparse")
    ragged = (op.result_count - len(dense) - 3 * sparse) // 2
    require(0 <= sparse <= op.result_count and ragged >= 0, "has too few results")
    rank = DYNAMIC if batch is None else len(batch) + 1
    splits = VECTOR if batch == SCALAR else (plus(dim(batch, 0), 1),)
    groups: list[tuple[Dims, int]] = [((DYNAMIC, rank), sparse), (VECTOR, sparse), ((rank,), sparse)]
    groups += [*[(shape, 1) for shape in dense], (VECTOR, ragged), (splits, ragged)]
    return [shape for shape, count in groups for _ in range(count)]
