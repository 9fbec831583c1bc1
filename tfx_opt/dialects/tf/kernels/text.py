"""Preparing text for a model: splitting, matching, changing case and hashing."""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from tfx_opt.dialects.tf.kernels.hashing import fingerprint64, hash64, sip_hash
from tfx_opt.dialects.tf.kernels.re2 import Rewrite, compile_pattern, matches_whole
from tfx_opt.dialects.tf.kernels.row_partitions import check_splits, splits_of, to_sparse
from tfx_opt.ir.spelling import to_bytes
from tfx_opt.kernels.operands import Indices, Ints, Strings
from tfx_opt.kernels.registry import Folds, elementwise, kernel
from tfx_opt.numerics.arrays import Array, check_rank, check_size, normalize_axis
from tfx_opt.numerics.dtypes import Kind
from tfx_opt.numerics.errors import KernelError, UnsupportedError, require

_CHARACTER_START = re.compile(rb"[^\x80-\xbf]")


def _each(function: Callable[[bytes], object], x: Array, dtype: type = object) -> Array:
    return np.array(list(map(function, x.ravel().tolist())), dtype).reshape(x.shape)


def _change_case(x: Array, encoding: str, of_ascii: Callable[[bytes], bytes], of_text: Callable[[str], str]) -> Array:
    require(encoding in ("", "utf-8"), f"has the unknown encoding '{encoding}'")
    if not encoding:
        return _each(of_ascii, x)
    # TensorFlow hands ICU a C string, which ends at the first zero.
    return _each(lambda data: of_text(data.partition(b"\0")[0].decode(errors="replace")).encode(), x)


@elementwise("tf.StringLower", takes=Kind.STRING)
def lower(x: Array, *, encoding: str = "") -> Array:
    return _change_case(x, encoding, bytes.lower, str.lower)


@elementwise("tf.StringUpper", takes=Kind.STRING)
def upper(x: Array, *, encoding: str = "") -> Array:
    return _change_case(x, encoding, bytes.upper, str.upper)


def _counts_bytes(unit: str) -> bool:
    require(unit in ("BYTE", "UTF8_CHAR"), f"has the unknown unit '{unit}'")
    return unit == "BYTE"


@elementwise("tf.StringLength", takes=Kind.STRING)
def length(x: Array, *, unit: str = "BYTE") -> Array:
    return _each(len if _counts_bytes(unit) else lambda data: len(_CHARACTER_START.findall(data)), x, np.int64)


@kernel("tf.Substr")
def substring(x: Strings, starts: Indices, lengths: Indices, *, unit: str = "BYTE") -> Array:
    """A negative start counts from the end, and a negative length takes all the rest."""
    require(starts.shape == lengths.shape, "needs positions and lengths of one shape")
    check_size(np.broadcast_shapes(x.shape, starts.shape))
    counts_bytes = _counts_bytes(unit)

    def cut(data: bytes, start: int, length: int) -> bytes:
        text = data if counts_bytes else _valid_text(data)
        require(abs(start) <= len(text), f"has the position {start} in a string of length {len(text)}")
        if length < 0 and not counts_bytes:
            raise UnsupportedError("cannot take a negative number of characters")
        part = text[start:][: length if length >= 0 else None]
        return part.encode() if isinstance(part, str) else part

    return np.asarray(np.frompyfunc(cut, 3, 1)(x, starts, lengths), object)


def _valid_text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise UnsupportedError("cannot count the characters of a string that is not UTF-8") from None


@kernel("tf.ReduceJoin")
def join_along(x: Strings, axes: Ints, *, keep_dims: bool = False, separator: str = "") -> Array:
    """The first of the axes varies fastest."""
    joined = [normalize_axis(axis, x.ndim) for axis in reversed(axes)]
    kept = [axis for axis in range(x.ndim) if axis not in joined]
    rows = x.transpose(kept + joined)
    shape = rows.shape[: len(kept)]
    texts = [to_bytes(separator).join(rows[(*index, ...)].flat) for index in np.ndindex(shape)]
    result = np.array(texts, object).reshape(shape)
    return np.expand_dims(result, joined) if keep_dims else result


def _split_each(x: Array, split: Callable[[bytes], list[bytes]]) -> tuple[Array, Array, Array]:
    check_rank(x, 1, "an input")
    rows = list(map(split, x.tolist()))
    indices, shape = to_sparse([splits_of(list(map(len, rows)))])
    return indices, np.array([token for row in rows for token in row], object), shape


@kernel("tf.StringSplit")
def split_at_any(x: Strings, delimiters: bytes, *, skip_empty: bool = True) -> tuple[Array, Array, Array]:
    """Each byte is a delimiter. Without any, the tokens are single bytes."""
    if not delimiters:
        return _split_each(x, lambda data: [bytes([byte]) for byte in data])
    pattern = re.compile(b"[%s]" % re.escape(delimiters))
    return _split_each(x, lambda data: [token for token in pattern.split(data) if token or (data and not skip_empty)])


@kernel("tf.StringSplitV2")
def split(x: Strings, separator: bytes, *, maxsplit: int = -1) -> tuple[Array, Array, Array]:
    """Without a separator, it splits at runs of white space."""

    def split_one(data: bytes) -> list[bytes]:
        if not maxsplit:
            return [data]
        tokens = data.split(separator or None, maxsplit)
        # Unlike Python, TensorFlow keeps the rest after the last split even when it is empty.
        return [*tokens, b""] if not separator and len(tokens) == maxsplit else tokens

    return _split_each(x, split_one)


@kernel("tf.StringNGrams")
def n_grams(
    tokens: Strings, splits: Indices, *, separator: str, ngram_widths: Ints, left_pad: str, right_pad: str,
    pad_width: int, preserve_short_sequences: bool,
) -> tuple[Array, Array]:  # fmt: skip
    check_rank(tokens, 1, "tokens")
    check_splits(splits, len(tokens))
    require(min(ngram_widths, default=1) > 0, "needs widths that are positive")
    check_size([len(tokens) + len(splits) * max(ngram_widths, default=0), len(ngram_widths)])

    def grams_of(row: list[bytes], width: int) -> list[bytes]:
        pads = width - 1 if pad_width < 0 else min(pad_width, width - 1)
        row = [to_bytes(left_pad)] * pads + row + [to_bytes(right_pad)] * pads
        return [to_bytes(separator).join(row[start : start + width]) for start in range(len(row) - width + 1)]

    rows = []
    for start, stop in pairwise(splits.tolist()):
        row = tokens[start:stop].tolist()
        grams = [gram for width in ngram_widths for gram in grams_of(row, width)] if len(tokens) else []
        if preserve_short_sequences and row and not grams:
            require(pad_width >= 0, "cannot keep a short sequence with a negative pad_width")
            grams = grams_of(row, len(row) + 2 * pad_width)
        rows.append(grams)
    return np.array([gram for row in rows for gram in row], object), splits_of(list(map(len, rows)))


# Python's matcher backtracks, so a pattern can take it exponential time. No pass should wait for that.


@kernel("tf.RegexReplace", folds=Folds.NEVER)
def replace(x: Strings, pattern: bytes, rewrite: bytes, *, replace_global: bool = True) -> Array:
    return _each(Rewrite(pattern, rewrite, replace_global), x)


@kernel("tf.StaticRegexReplace", folds=Folds.NEVER)
def replace_static(x: Strings, *, pattern: str, rewrite: str, replace_global: bool = True) -> Array:
    return replace(x, to_bytes(pattern), to_bytes(rewrite), replace_global=replace_global)


@kernel("tf.RegexFullMatch", folds=Folds.NEVER)
def match(x: Strings, pattern: bytes) -> Array:
    compiled = compile_pattern(pattern)
    return _each(lambda data: matches_whole(compiled, data), x, bool)


@kernel("tf.StaticRegexFullMatch", folds=Folds.NEVER)
def match_static(x: Strings, *, pattern: str) -> Array:
    return match(x, to_bytes(pattern))


def _buckets(hash_of: Callable[[bytes], int], x: Array, count: int) -> Array:
    require(count > 0, f"cannot hash into {count} buckets")
    return _each(lambda data: hash_of(data) % count, x, np.int64)


@elementwise("tf.StringToHashBucket", takes=Kind.STRING)
def hash_bucket(x: Array, *, num_buckets: int) -> Array:
    return _buckets(hash64, x, num_buckets)


@elementwise("tf.StringToHashBucketFast", takes=Kind.STRING)
def fast_hash_bucket(x: Array, *, num_buckets: int) -> Array:
    return _buckets(fingerprint64, x, num_buckets)


@elementwise("tf.StringToHashBucketStrong", takes=Kind.STRING)
def strong_hash_bucket(x: Array, *, num_buckets: int, key: Ints) -> Array:
    require(len(key) == 2, "needs a key of two numbers")
    return _buckets(lambda data: sip_hash((key[0], key[1]), data), x, num_buckets)


def _check_utf8(encoding: str) -> None:
    if encoding.upper().replace("-", "") != "UTF8":
        raise UnsupportedError(f"cannot use the encoding '{encoding}'")


@kernel("tf.UnicodeDecode")
def decode(
    x: Strings, *, input_encoding: str, errors: str = "replace", replacement_char: int = 0xFFFD,
    replace_control_characters: bool = False,
) -> tuple[Array, Array]:  # fmt: skip
    _check_utf8(input_encoding)
    rows = [_code_points(data) for data in x.ravel().tolist()]
    require(errors != "strict" or all(-1 not in row for row in rows), "finds a string that is not UTF-8")
    lowest = 0x20 if replace_control_characters else 0
    if errors == "ignore":
        rows = [[code for code in row if code >= lowest] for row in rows]
    codes = np.array([code for row in rows for code in row], np.int32)
    return splits_of(list(map(len, rows))), np.where(codes < lowest, replacement_char, codes)


def _code_points(data: bytes) -> list[int]:
    """-1 stands for each sequence that is malformed."""
    codes = []
    for piece in data.split("\ufffd".encode()):
        codes += [-1 if character == "\ufffd" else ord(character) for character in piece.decode(errors="replace")]
        codes.append(0xFFFD)
    return codes[:-1]


@kernel("tf.UnicodeEncode")
def encode(
    codes: Indices, splits: Indices, *, output_encoding: str, errors: str = "replace", replacement_char: int = 0xFFFD
) -> Array:
    _check_utf8(output_encoding)
    check_rank(codes, 1, "code points")
    check_splits(splits, len(codes))

    def character(code: int) -> str:
        if 0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF:
            return chr(code)
        if errors == "strict":
            raise KernelError(f"cannot encode the code point {code}")
        if errors == "ignore":
            raise UnsupportedError(f"cannot ignore the code point {code}")
        return chr(replacement_char)

    characters = list(map(character, codes.tolist()))
    return np.array(["".join(characters[start:stop]).encode() for start, stop in pairwise(splits.tolist())], object)
