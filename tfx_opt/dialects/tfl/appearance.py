"""How tfl is drawn."""

from tfx_opt.analysis.appearance import APPEARANCES, Appearance

APPEARANCES.add(
    "tfl",
    Appearance(
        kinds={
            "constant": "*const no_value",
            "quantizing": "*quantize fake_quant NumericVerify",
            "layer": "*conv* fully_connected batch_matmul *lstm *rnn svdf embedding_lookup",
            "activation": "*relu* elu gelu hard_swish logistic tanh *softmax",
            "normalization": "*normalization",
            "reduction": "*pool* sum mean reduce_* arg_m* cumsum *segment* topk*",
            "arithmetic": "add* sub mul *div *mod neg pow *qrt square* exp log abs maximum minimum less* greater* "
            "*equal logical_* select* floor ceil round sign sin cos atan2 cast",
            "layout": "reshape squeeze expand_dims transpose concatenation split* *pack *slice *pad* tile gather* "
            "scatter* shape rank broadcast* fill range zeros_like one_hot reverse* resize* space_to* *_to_space*",
            "control": "call_once control_node",
            "state": "*variable var_handle hashtable*",
        },
        notes={"fused_activation_function": "activation", "custom_code": "op"},
    ),
)
