"""Bad calibration data is refused before the model is converted, with what was wanted."""

import numpy as np
import pytest
from quantizable import ROW, WIDTH, binary, model, samples, signature, unary

from tfx_opt import DiagnosticError, convert
from tfx_opt.pipeline.timing import Timer

X = samples(4)
COUNTS = np.arange(4)
NET = model(signature(binary("y", "Mul", "pixels", "pixels"), inputs={"pixels": ROW, "count": "tensor<i32>"}))
WANTED = r"'pixels' of shape \[N, 1, 32\] and type f32"


def spoiled(value):
    array = X.copy()
    array[2, 0, 5] = value
    return array


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        (None, rf"needs --calibration.*{WANTED} and 'count' of shape \[N\] and type i32"),
        ({}, f"lacks {WANTED} and .*; it has no array"),
        ({"pixel": X, "count": COUNTS}, f"lacks {WANTED}; it has 'pixel' and 'count'\nhint: is 'pixel' meant to be"),
        ({"pixels": X[:0], "count": COUNTS[:0]}, f"has no samples; wanted {WANTED}"),
        ({"pixels": X[:, 0], "count": COUNTS}, rf"the shape \[4, 32\]; wanted {WANTED}\nhint: .*array\[:, None\]"),
        ({"pixels": X[..., :9], "count": COUNTS}, rf"the shape \[4, 1, 9\]; wanted {WANTED}"),
        ({"pixels": X, "count": np.int32(3)}, r"'count' has the shape \[\]; .*\nhint: this looks like one sample"),
        ({"pixels": X, "count": COUNTS[:3]}, "'pixels' has 4 and 'count' has 3"),
        ({"pixels": X, "count": COUNTS / 2}, "sample 1 of 'count' does not fit: .*'i32' cannot hold 0.5"),
        ({"pixels": X.astype(str), "count": COUNTS}, "sample 0 of 'pixels' does not fit: .*must be 'tensor<1x32xf32>'"),
        ({"pixels": X.astype(object), "count": COUNTS}, "cannot read the array 'pixels'"),
        ({"pixels": spoiled(np.nan), "count": COUNTS}, "sample 2 of 'pixels' holds nan; wanted finite numbers"),
        ({"pixels": spoiled(-np.inf), "count": COUNTS}, "sample 2 of 'pixels' holds -inf"),
    ],
)
def test_bad_data_is_refused_early(tmp_path, monkeypatch, arrays, message):
    passes = []
    monkeypatch.setattr(Timer, "before_pass", lambda self, step, op: passes.append(step.name))
    data = None if arrays is None else tmp_path / "data.npz"
    if data:
        np.savez(data, **arrays)
    with pytest.raises(DiagnosticError, match=message):
        convert(NET, tmp_path / "x.tflite", quantize="int8", calibration=data)
    assert passes and "inline" not in passes and not (tmp_path / "x.tflite").exists()


@pytest.mark.parametrize("content", [b"", b"1,2,3\n", b"\x93NUMPY\x01\x00"])
def test_a_file_that_is_no_archive_is_refused(tmp_path, content):
    (data := tmp_path / "data.npz").write_bytes(content)
    with pytest.raises(DiagnosticError, match=r"data\.npz:0:0: error: this is not an \.npz file"):
        convert(NET, tmp_path / "x.tflite", quantize="int8", calibration=data)


def test_data_as_people_save_it_gives_the_same_file(tmp_path):
    def converted(save, **arrays):
        save(tmp_path / "data.npz", **arrays)
        summary = convert(NET, tmp_path / "x.tflite", quantize="int8", calibration=tmp_path / "data.npz")
        return (tmp_path / "x.tflite").read_bytes(), [warning.message for warning in summary.warnings]

    clean, _ = converted(np.savez, pixels=X, count=COUNTS.astype(np.int32))
    assert converted(np.savez_compressed, pixels=np.asfortranarray(X.astype(">f8")), count=COUNTS) == (clean, [])
    assert converted(np.savez, **{"serving_default/pixels": X, "count": COUNTS, "labels": COUNTS}) == (
        clean,
        ["no input of the model takes 'labels' of the calibration data"],
    )


def test_a_key_that_two_signatures_have_needs_the_signature(tmp_path):
    both = model(*[signature(unary("y", "Tanh", "x"), name=name) for name in ("a", "b")])
    with pytest.raises(DiagnosticError, match=r"lacks 'a/x' .* and 'b/x' .*; it has 'x'"):
        convert(both, tmp_path / "x.tflite", quantize="int8", calibration={"x": X})


def test_samples_in_a_list_may_differ_in_shape(tmp_path):
    rows = model(signature(unary("y", "Tanh", "x")).replace(ROW, f"tensor<?x{WIDTH}xf32>"))
    data = [samples(count)[:, 0] for count in (1, 3, 3, 2)]
    report = convert(rows, tmp_path / "x.tflite", quantize="int8", calibration={"x": data}).quantized
    assert report.samples == 4 and 0 < report.error < 0.1
    with pytest.raises(DiagnosticError, match="sample 1 of 'x' is empty"):
        convert(rows, tmp_path / "x.tflite", quantize="int8", calibration={"x": [data[0], data[0][:0]]})
