"""The ranges that each method of calibration chooses."""

import numpy as np
import pytest
from commands import shell
from quantizable import WIDTH, chain, matrix, samples

from tfx_opt import convert, load, parse
from tfx_opt.converter.quantization import histograms
from tfx_opt.converter.quantization.calibration import Calibrator
from tfx_opt.converter.quantization.histograms import MOST_BINS, Histogram
from tfx_opt.converter.quantization.settings import CALIBRATION_METHODS, Settings

SEARCHES = [histograms.best_of_all, histograms.best_around_fullest, histograms.best_around_middle]
MODULE = parse("func.func @f(%x: tensor<*xf32>) { return }")
VALUE = MODULE.body.first.arguments[0]


def histogram_of(*arrays):
    histogram = Histogram()
    for array in arrays:
        histogram.add(array, float(array.min()), float(array.max()))
    return histogram


def random_arrays(seed):
    """Of several shapes of distribution, and of sizes that are far apart."""
    random = np.random.default_rng(seed)
    draw = [random.normal, random.laplace, random.exponential, random.uniform][seed % 4]
    scale, shift = 10.0 ** random.integers(-8, 8), random.choice([0, 0, -3, 20])
    arrays = [((draw(size=20_000) + shift) * scale * random.uniform(0.3, 3)).astype(np.float32) for _ in range(4)]
    return [np.maximum(each, 0) for each in arrays] if seed % 3 == 0 else arrays


def true_error(numbers, low, high):
    low, high = min(low, 0), max(high, 0)
    step = (high - low) / 255 or 1
    return np.square(np.round(np.clip(numbers.astype(np.float64), low, high) / step) * step - numbers).sum()


def calibrated(method, *calls, percentiles=None):
    calibrator = Calibrator([VALUE], Settings(calibration_method=method, percentiles=percentiles))
    for turns in calls:
        for tensor in turns:
            calibrator(VALUE, np.asarray(tensor, np.float32))
        calibrator.end_sample()
    return calibrator.ranges().get(VALUE)


@pytest.mark.parametrize("seed", range(12))
def test_a_histogram_is_exact_and_bounded_in_any_order(seed):
    arrays = random_arrays(seed)
    histogram, numbers = histogram_of(*arrays), np.concatenate(arrays)
    edges = (histogram.first + np.arange(histogram.counts.size + 1)) * histogram.width
    assert np.array_equal(histogram.counts, np.histogram(numbers.astype(np.float64), edges)[0])
    assert histogram.counts.size <= MOST_BINS and (histogram.counts.size >= MOST_BINS // 2 or not numbers.any())
    assert np.array_equal(histogram.counts, histogram_of(*arrays[::-1]).counts)


@pytest.mark.parametrize("seed", range(12))
def test_percentiles_are_within_a_bin_of_numpys(seed):
    arrays = random_arrays(seed)
    histogram = histogram_of(*arrays)
    found = histograms.between_percentiles(histogram, 1, 98)
    assert found == pytest.approx(np.percentile(np.concatenate(arrays), [1, 98]), abs=1.1 * histogram.width)
    assert histograms.between_percentiles(histogram, 0, 100) == (histogram.low, histogram.high)


@pytest.mark.parametrize("seed", range(12))
def test_the_searches_find_the_least_squared_error(seed):
    arrays = random_arrays(seed)
    histogram, numbers = histogram_of(*arrays), np.concatenate(arrays)
    shares = np.linspace(0.6, 1, 5)
    grid = min(true_error(numbers, histogram.low * a, histogram.high * b) for a in shares for b in shares)
    best, *windows = [true_error(numbers, *search(histogram)) for search in SEARCHES]
    assert best <= 1.03 * grid
    assert all(best / 1.03 <= each <= 1.03 * true_error(numbers, histogram.low, histogram.high) for each in windows)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_cuts_a_rare_outlier(search):
    numbers = np.random.default_rng(0).normal(size=2_000_000).astype(np.float32)
    low, high = search(histogram_of(numbers, np.float32([-20, 20])))
    assert -8 < low < -3 and 3 < high < 8


def test_an_average_is_over_samples_and_not_over_the_turns_of_a_loop():
    calls = [[-1, 2], [-3, 1]], [], [[-1, 6]]
    assert calibrated("average-min-max", *calls) == (-2, 4)
    assert calibrated("min-max", *calls) == (-3, 6)


def test_a_broadcast_tensor_counts_each_element():
    ones = np.broadcast_to(np.float32(1), (1000,))
    assert calibrated("percentile", [ones], [[100]], percentiles=(0, 99))[1] < 1.2


@pytest.mark.parametrize("method", CALIBRATION_METHODS)
@pytest.mark.parametrize("number", [0, 3, -3, 1e-44, 3e38])
def test_a_tensor_of_one_value_has_that_range(method, number):
    low, high = calibrated(method, [[number] * 4])
    assert (min(low, 0), max(high, 0)) == pytest.approx((min(number, 0), max(number, 0)))


@pytest.mark.parametrize("method", CALIBRATION_METHODS)
def test_an_infinity_leaves_no_range(method):
    assert calibrated(method, [[1]], [[np.inf, 0]], [[2]]) is None


def input_scale(path):
    return next(load(path).walk("tfl.quantize")).result.type.element.scales[0]


@pytest.mark.parametrize(
    ("options", "width"),
    [
        ({}, 60),
        ({"calibration_method": "AVERAGE_MIN_MAX"}, 7.6),
        ({"calibration_method": "HISTOGRAM_PERCENTILE", "percentiles": (1, 99)}, 4.6),
    ],
)
def test_the_method_decides_the_scales_of_a_tflite_model(tmp_path, options, width):
    x = samples()
    x[0, 0, :2] = -30, 30
    convert(chain([matrix(0)]), tmp_path / "m.tflite", quantize="int8", calibration={"x": x}, **options)
    assert 255 * input_scale(tmp_path / "m.tflite") == pytest.approx(width, rel=0.15)


def test_the_command_takes_percentiles(tmp_path):
    (tmp_path / "net.mlir").write_bytes(chain([matrix(0)]))
    np.savez(tmp_path / "data.npz", x=np.linspace(-1, 1, 100 * WIDTH).reshape(100, 1, WIDTH))
    command = "tfx-convert net.mlir -o m.tflite --quantize int8 --calibration data.npz --calibration-method percentile"
    assert shell(f"{command} --percentiles 25,75", tmp_path).returncode == 0
    assert 255 * input_scale(tmp_path / "m.tflite") == pytest.approx(1, rel=0.02)
    assert "takes two numbers" in shell(f"{command} --percentiles high", tmp_path).stderr
