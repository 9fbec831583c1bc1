// RUN: tfx-opt %s | tfx-opt | FileCheck %s

// CHECK: #map = affine_map<(d0, d1)[s0] -> (d0 + s0 * 2 - 3, (d1 * 2) mod 3, -d0)>
// CHECK: #set = affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 == 0)>
#skew = affine_map<(i, j)[n] -> (i + 2 * n - 3, 2 * j mod 3, 0 - i)>
!row = tensor<2xf32>

// CHECK: {a = [1, -1 : i8, 255 : ui8, true, 16 : index, unit]}
"tf.Integers"() {a = [1 : i64, 255 : i8, 255 : ui8, 1 : i1, 0x10 : index, unit]} : () -> ()
// Six digits if they are exact, else all, else hex.
// CHECK: {a = [1.000000e-01 : f32, 3.14159274 : f32, 1234.5678, 0x4B800000 : f32, 0x7FC00001 : f32, -0.000000e+00, 9.997550e-02 : f16]}
"tf.Floats"() {a = [0.1 : f32, 3.14159265 : f32, 1234.5678, 16777216.0 : f32, 0x7FC00001 : f32, -0.0, 0.1 : f16]} : () -> ()
// CHECK: {a = "tab\09\22caf\C3\A9\FF\\", b, "odd key" = @outer::@"in ner"}
"tf.Names"() {"odd key" = @outer::@"in ner", b = unit, a = "tab\t\"café\ff\\"} : () -> ()
// CHECK: {a = dense<7> : tensor<2x2xi4>, b = dense<[true, false, true]> : tensor<3xi1>, c = dense<(1.000000e+00,-2.000000e+00)> : tensor<complex<f64>>, d = dense<> : tensor<0x3xbf16>}
"tf.Dense"() {a = dense<[[7, 7], [7, 7]]> : tensor<2x2xi4>, b = dense<"0x05"> : tensor<3xi1>, c = dense<(1., -2.)> : tensor<complex<f64>>, d = dense<> : tensor<0x3xbf16>} : () -> ()
// CHECK: {a = dense<["x", ""]> : tensor<2x!tf_type.string>, b = dense<[0x7F800000, 1.500000e+00]> : tensor<2xf32>}
"tf.Dense"() {a = dense<["x", ""]> : tensor<2x!tf_type.string>, b = dense<[1.0e99, 1.5]> : !row} : () -> ()
// CHECK: {a = sparse<1, 5.000000e+00> : tensor<2xf32>, b = array<i16: 1, -2>, c = array<f64>, d = dense_resource<weights> : tensor<2xf32>}
"tf.Arrays"() {a = sparse<[[1]], [5.0]> : !row, b = array<i16: 1, -2>, c = array<f64>, d = dense_resource<weights> : !row} : () -> ()
// CHECK: {a = #map, b = #set, c = memref<?x4xf32, strided<[4, 1], offset: ?>, 1>, d = vector<2x[4]xf8E4M3FN>, e = tuple<none, () -> (() -> ())>}
"tf.Shapes"() {a = #skew, b = affine_set<(i)[n] : (i <= n, i == 0)>, c = memref<?x4xf32, strided<[4, 1], offset: ?>, 1>, d = vector<2x[4]xf8E4M3FN>, e = tuple<none, () -> (() -> ())>} : () -> ()
// CHECK: {a = #tf_type.shape<?x2>, b = #tf_type.shape<*>, c = #tf_type.func<@f, {n = 1 : i64}>, d = #tf_type.placeholder<"T">, e = !tf_type.variant<tensor<2xf32>>}
"tf.Own"() {a = #tf_type.shape<?x2>, b = #tf_type<shape<*>>, c = #tf_type.func<@f, {n = 1}>, d = #tf_type.placeholder<"T">, e = !tf_type.variant<!row>} : () -> ()
// Other dialects keep their text, with aliases spelled out.
// CHECK: "stablehlo.newer"() <{kind = #stablehlo<"a > b" [1 -> 2]>}> {t = !stablehlo.any<tensor<2xf32>>}
"stablehlo.newer"() <{kind = #stablehlo<"a > b" [1 -> 2]>}> {t = !stablehlo.any<!row>} : () -> ()

// The module's ops have no order, so a use may come first.
// CHECK: "tf.Use"(%0#1)
"tf.Use"(%later#1) : (i1) -> ()
%later:2 = "tf.Define"() : () -> (i1, i1)

// CHECK: weights: "0x040000000000803F00000040"
// CHECK-NOT: unused
{-# dialect_resources: {builtin: {unused: "0x04000000", weights: "0x040000000000803F00000040"}} #-}
