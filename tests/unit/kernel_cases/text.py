"""Cases for strings, hashes and lookup tables."""

from itertools import product
from pathlib import Path

import numpy as np

from kernel_cases.case import BF16, BOOL, F16, F32, F64, I8, I32, I64, STRING, U8, Case, Dims


def strings(texts):
    encoded = np.frompyfunc(lambda text: text.encode(errors="surrogateescape"), 1, 1)(np.array(texts, object))
    return np.asarray(encoded, object)


VALID = strings([
    "", " ", "a", "The quick,  brown_fox: 42!", "  lead and trail \t\n", "a,b,,c,", ",", "x<br />y\nz\n", "abab\vaab",
    "Éclair ΟΔΟΣ straße İ 東京 😀", "nul\0byte", "a b ", "[a-z]\\ ^$ {1}",
])  # fmt: skip
TEXTS = np.append(VALID, strings(["bad \udcff\udce2\udc82 A \ufffd"]))
PATTERNS = [
    r"""[!"#$%&()\*\+,-\./:;<=>?@\[\\\]^_`{|}~\']""", r"[[:punct:]]", r"[^[:alpha:] ]+", r"\s+", r"\S+", r"\w+", r"\W",
    r"[\D]", r"\d{2}", r"\b", r"\B", r"", r"a*", r"a*?", r"(?U)a+", r"(?U)a+?", r"^", r"$", r"(?m)^", r"(?m)$", r".",
    r".*", r"(?s).+", r"z\n\z", r"z$", r"\Aa", r"(a)(b)?", r"(?P<name>a|ab)", r"(?i)the|É", r"a(?i)B|Q", r"(?i:T)he",
    r"<br />", r"\pL+", r"\p{Lu}", r"\PL", r"[\p{P}\p{S}]", r"[^\p{^N}]", r"\x41|\x{6771}|\0|\142", r"\Q[a-z]\\E",
    r"[]a]", r"[^]a]", r"[a\-z]", r"[a-]", r"{1}", r"a{,2}", r"(ab){2,}", r"^*a", r"|a", r"[^a]", r"(?i)[^e]", r"(",
    r")", r"[a", r"a**", r"a++", r"(?=a)", r"(a)\1", r"\Z", r"[z-a]", r"a{1001}", r"[[:nope:]]", "\\",
]  # fmt: skip


def characters(make):
    for op, encoding in product(["StringLower", "StringUpper"], ["", "utf-8", "latin-1"]):
        yield from (Case(op, TEXTS, encoding=encoding), Case(op, TEXTS[3, ...], encoding=encoding))
    for unit in ("BYTE", "UTF8_CHAR"):
        yield Case("StringLength", TEXTS, unit=unit)
        for start, length in product([0, 1, -1, -2, 30, -30], [0, 2, 99]):
            yield Case("Substr", VALID[[3, 9]], start, length, unit=unit)
        yield Case("Substr", VALID[9, ...], [0, 8], [3, 4], unit=unit)
    yield from (Case("Substr", VALID[[3, 9]], 2, -1), Case("Substr", VALID[:3], 0, 1), Case("Substr", VALID[1:3], 1, 1))
    for axes, keep in product([0, -1, [], [0, 2], [2, 0], [2, 1, 0], [3]], [False, True]):
        yield Case("ReduceJoin", make(STRING, 2, 3, 2), axes, separator="-", keep_dims=keep)
    for errors, controls in product(["replace", "ignore", "strict"], [False, True]):
        for x in (TEXTS, VALID[:4].reshape(2, 2)):
            options = {"errors": errors, "replace_control_characters": controls, "replacement_char": 63}
            yield Case("UnicodeDecode", x, input_encoding="UTF-8", **options)
    for errors, last in product(["replace", "strict"], [0x1F600, 0xD800, 0x110000, -1, 0xFFFE, 0xFDD0]):
        splits = np.array([0, 2, 2, 4], I64)
        yield Case("UnicodeEncode", [97, 0xE9, 0, last], splits, output_encoding="UTF-8", errors=errors)
    formats = [{}, {"width": 7}, {"width": 7, "fill": "0"}, {"fill": "+"}, {"width": 5, "fill": "-"}, {"precision": 2}]
    formats += [{"scientific": True}, {"shortest": True}]
    for dtype, options in product([F32, F64, F16, BF16, I32, I64, I8, U8, BOOL], formats):
        yield Case("AsString", make.extremes(dtype), **options)


def splitting(make):
    for x, separator in product([TEXTS, TEXTS[:1], TEXTS[:0]], map(strings, ["", " ", ",", "ab", ", ]^\\"])):
        for skip in (False, True):
            yield Case("StringSplit", x, separator, skip_empty=skip)
        for most in (-1, 0, 1, 2):
            yield Case("StringSplitV2", x, separator, maxsplit=most)
    yield Case("StringSplitV2", TEXTS[0, ...], strings(" "))
    for widths, pad, keep in product([[1], [2, 3], [5]], [0, 1, -1], [False, True]):
        options = {"ngram_widths": widths, "pad_width": pad, "preserve_short_sequences": keep}
        splits = np.array([0, 4, 4, 5, 7], I64)
        yield Case("StringNGrams", make(STRING, 7), splits, separator=" ", left_pad="<", right_pad=">", **options)


def matching(make):
    for pattern in PATTERNS:
        x = VALID if pattern in ("", r"\B") else TEXTS
        yield Case("StaticRegexReplace", x, pattern=pattern, rewrite=r"<\0>")
        yield Case("RegexReplace", x, strings(pattern), strings(r"\\"), replace_global=False)
        yield from (Case("StaticRegexFullMatch", x, pattern=pattern), Case("RegexFullMatch", x, strings(pattern)))
    for rewrite in ("", r"\2\1", r"\3"):
        yield Case("StaticRegexReplace", TEXTS, pattern="(a)(b)?", rewrite=rewrite)


def hashes(make):
    every_length = np.array([make.random.bytes(size) for size in [*range(200), 256, 1000]], object)
    for x, count in product([every_length, TEXTS[3, ...]], [1, 1000, 2**63 - 1]):
        yield Case("StringToHashBucket", x, num_buckets=count)
        yield Case("StringToHashBucketFast", x, num_buckets=count)
        yield Case("StringToHashBucketStrong", x, num_buckets=count, key=[133, -(2**40)])


def _distinct(dtype, count):
    return (
        strings([f"key {number}" for number in range(count)])
        if dtype == STRING
        else np.arange(-3, 7 * count - 3, 7, dtype)
    )


def static_tables(make):
    for op, (key, value) in product(["HashTableV2", "AnonymousHashTable"], [(STRING, I64), (I64, STRING), (I32, F32)]):
        empty, keys, values = Case(op, key_dtype=key, value_dtype=value), _distinct(key, 6), make(value, 4)
        yield from (Case("LookupTableSizeV2", empty), Case("LookupTableFindV2", empty, keys, make(value)))
        yield Case("LookupTableExportV2", empty, Tkeys=key, Tvalues=value)
        for fill in ("LookupTableImportV2", "InitializeTableV2"):
            table = empty.then(fill, keys[:4], values)
            for wanted, default in product([keys, keys.reshape(2, 3), keys[5, ...]], [[], [6], [1]]):
                yield Case("LookupTableFindV2", table, wanted, make(value, *default))
            yield Case("LookupTableFindV2", table.then(fill, keys[2:], values), keys, make(value))
            yield Case("LookupTableSizeV2", table.then(fill, keys[:3], values[:3]))
            yield Case("LookupTableSizeV2", table.then("LookupTableInsertV2", keys[:4], values))
            yield Case("LookupTableSizeV2", empty.then(fill, keys[[0, 0]], values[[0, 0]]))
            yield Case("LookupTableSizeV2", empty.then(fill, keys[[0, 0]], values[:2]))
            yield Case("LookupTableSizeV2", empty.then(fill, keys, values))
            yield Case("LookupTableExportV2", empty.then(fill, keys[:1], values[:1]), Tkeys=key, Tvalues=value)


def files(make):
    path = strings(str(Path(__file__).with_name("vocabulary.txt")))
    words, numbers = strings(["tea", "éclair", "milk\t-2\t1e3", "tea\t7\t0.5", "sugar", "7"]), np.arange(-2, 10)
    columns = [
        (STRING, -2, I64, -1),
        (STRING, 0, I64, 1),
        (STRING, 0, I32, 1),
        (STRING, 0, F32, 2),
        (I64, -1, STRING, -2),
    ]
    columns += [(I64, 1, STRING, 0), (STRING, 0, I64, 0), (STRING, 3, I64, -1), (STRING, 0, I32, -1)]
    options = [{}, {"vocab_size": 2}, {"vocab_size": 5}, {"offset": 3}, {"delimiter": " "}]
    for (key, key_index, value, value_index), option in product(columns, options):
        table = Case("HashTableV2", key_dtype=key, value_dtype=value)
        table = table.then(
            "InitializeTableFromTextFileV2", path, key_index=key_index, value_index=value_index, **option
        )
        yield Case("LookupTableFindV2", table, words if key == STRING else numbers, make(value))


def mutable_tables(make):
    for (key, value), shape in product([(STRING, F32), (I64, I64), (I64, F64)], [(), (2,)]):
        name = "MutableHashTableOfTensors" if shape else "MutableHashTable"
        for op in (f"{name}V2", f"Anonymous{name}"):
            empty = Case(op, key_dtype=key, value_dtype=value, value_shape=Dims(shape))
            keys, values = _distinct(key, 6), make(value, 4, *shape)
            filled = empty.then("LookupTableInsertV2", keys[[0, 1, 0, 2]], values)
            for table in (
                empty, filled, filled.then("LookupTableRemoveV2", keys[2:]),
                empty.then("LookupTableInsertV2", keys, values),
                filled.then("LookupTableImportV2", keys[2:], values),
            ):  # fmt: skip
                yield Case("LookupTableSizeV2", table)
                yield Case("LookupTableFindV2", table, keys.reshape(3, 2), make(value, *shape))
                yield Case("LookupTableFindV2", table, keys, make(value, 6, *shape))
            for table in (empty, filled.then("LookupTableRemoveV2", keys[1:])):
                yield Case("LookupTableExportV2", table, Tkeys=key, Tvalues=value)


def dense_tables(make):
    makers = ["MutableDenseHashTableV2", "AnonymousMutableDenseHashTable"]
    for op, key, key_shape, shape in product(makers, [I64, STRING], [(), (2,)], [(), (3,)]):
        keys = _distinct(key, 24)[: 24 if key_shape else 12].reshape(12, *key_shape)
        options = {"value_dtype": F32, "value_shape": Dims(shape), "initial_num_buckets": 4}
        empty = Case(op, keys[10, ...], keys[11, ...], **options)
        few = empty.then("LookupTableInsertV2", keys[:3], make(F32, 3, *shape))
        grown = few.then("LookupTableInsertV2", keys[2:9], make(F32, 7, *shape))
        holed = grown.then("LookupTableRemoveV2", keys[[0, 4, 9]])
        buckets = keys[[10, 0, 11, 1, 2, 10, 3, 10]].reshape(8, -1), make(F32, 8, *shape or [1])
        for table in (
            empty, few, grown, holed, holed.then("LookupTableInsertV2", keys[4:6], make(F32, 2, *shape)),
            few.then("LookupTableImportV2", *buckets),
        ):  # fmt: skip
            yield Case("LookupTableSizeV2", table)
            yield Case("LookupTableFindV2", table, keys[:10], make(F32, *shape))
            yield Case("LookupTableExportV2", table, Tkeys=key, Tvalues=F32)
        for wanted in (keys[0, ...], keys[9:11], keys[11:], keys[:0], keys[:4].reshape(2, 2, *key_shape)):
            yield Case("LookupTableFindV2", few, wanted, make(F32, *shape))
        yield Case("LookupTableSizeV2", Case(op, keys[0, ...], keys[0, ...], **options))


GROUPS = [characters, splitting, matching, hashes, static_tables, files, mutable_tables, dense_tables]
