"""The rules for the ops whose lowering TensorFlow's tests fix.

All other ops are in `rules/lowering`, as are convolutions and pools, which share their windows.

| File | Ops |
|---|---|
| `unary`, `binary` | Element-wise maths and its gradients, comparisons, `Cast`, `ClipByValue` |
| `activations` | `Relu`, `Relu6`, `Elu`, `Selu`, `LeakyRelu`, `Softplus`, `Softsign` and their gradients; `BiasAdd` |
| `selection` | `Select`, `SelectV2`, `OneHot` |
| `values` | `Const`, `ZerosLike`, `OnesLike`, `Shape`, `ShapeN`, the identities, and calls |
| `layout` | `BroadcastTo`, `ConcatV2`, `Pack`, `Pad`, `PadV2`, `ReverseV2`, `Roll`, `Transpose`, `XlaDynamicSlice` |
| `diagonals` | `DiagPart`, and TensorFlow's form of `MatrixDiagPartV3` |
| `products`, `einsum` | `MatMul`, `BatchMatMul` in all versions, `Einsum`, `XlaEinsum` |
| `fourier` | `FFT`, `IFFT`, `RFFT` and `IRFFT`, in one to three dimensions |
| `scans` | `Cumsum`, `Cumprod` |
| `normalization` | `FusedBatchNorm` and its gradient, in all versions |
| `devices` | `InfeedDequeueTuple`, `OutfeedEnqueueTuple`, `XlaSharding` |
"""
