"""How the tf family is drawn."""

from __future__ import annotations

from itertools import zip_longest

from tfx_opt.analysis.appearance import APPEARANCES, Appearance
from tfx_opt.dialects.func import Func
from tfx_opt.dialects.tf.analysis.carried import CARRIED_PROGRAMS
from tfx_opt.dialects.tf.analysis.node_names import argument_names, signature_names
from tfx_opt.dialects.tf.analysis.signature_keys import argument_keys, result_keys
from tfx_opt.dialects.tf.ops.tf_executor import SINK
from tfx_opt.ir import Operation


def _boundary_names(function: Func) -> tuple[list[str], list[str]]:
    inputs = zip_longest(argument_keys(function), argument_names(function))
    outputs = zip_longest(result_keys(function), signature_names(function, "outputs"))
    return [key or name or "" for key, name in inputs], [key or name or "" for key, name in outputs]


def _carried_module(op: Operation) -> Operation | None:
    program = CARRIED_PROGRAMS.get(op.name)
    return program.module(op) if program else None


APPEARANCES.add(
    "tf",
    Appearance(
        kinds={
            "quantizing": "*Quant* *quantize* CustomAggregator",
            "layer": "*Conv[123]D* *Conv2d* Conv XlaConv* *MatMul* *Einsum XlaDot* *LSTM* GRU* CudnnRNN*",
            "activation": "Relu* LeakyRelu* Elu* Selu* Sigmoid* Tanh* Soft* LogSoftmax *SoftmaxCrossEntropy*",
            "normalization": "*BatchNorm* LRN*",
            "reduction": "*Pool* Sum Mean Max Min Prod All Any ArgM* Cum* *Segment* TopK* L2Loss XlaReduce*",
            "arithmetic": "Add* BiasAdd* Sub Mul* *Div* *Mod Neg Pow *qrt* Square* Exp Expm1 Log Log1p Erf* Abs "
            "Maximum Minimum Less* Greater* *Equal Logical* Select* Clip* Floor Ceil Round Sin Cos Cast",
            "layout": "Identity* StopGradient Reshape Squeeze ExpandDims Transpose Concat* Split* Pack Unpack *Slice* "
            "Pad PadV2 MirrorPad* Tile Gather* Scatter* TensorScatter* Shape* Size Rank Broadcast* Fill Range "
            "*sLike OneHot Reverse* Resize* SpaceTo* *ToSpace* TensorList* EnsureShape",
            "state": "*Variable* Var* Assign* Resource*",
        },
        notes={"equation": "equation"},
        device="device",
        boundary_names=_boundary_names,
        carried_module=_carried_module,
    ),
)
APPEARANCES.add("tf_executor", Appearance(kinds={"control": "*"}, back_edge=SINK, device="device"))
APPEARANCES.add("tf_device", Appearance(kinds={"control": "*"}, device="device"))
APPEARANCES.add("tf_saved_model", Appearance(kinds={"state": "*"}, boundary_names=_boundary_names))
