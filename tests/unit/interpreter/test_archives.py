import io
import zipfile

import numpy as np
import pytest

from tfx_opt import DiagnosticError
from tfx_opt.interpreter.archives import Archive
from tfx_opt.interpreter.conversion import to_tensor


def archive_of(method=zipfile.ZIP_STORED, shape=(2,)):
    member = io.BytesIO()
    np.lib.format.write_array_header_1_0(member, {"descr": "<f4", "fortran_order": False, "shape": shape})
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("x.npy", member.getvalue() + bytes(8), method)
    return file.getvalue()


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_damaged_compression_is_an_error(method):
    data = archive_of(method)
    assert Archive(data, "in.npz")["x"].tolist() == [0, 0]
    with pytest.raises(DiagnosticError, match="cannot read the array 'x'"):
        Archive(data[:45] + b"\xff" * 20 + data[65:], "in.npz")["x"]


def test_a_size_past_64_bits_is_an_error():
    with pytest.raises(DiagnosticError, match="cannot read the array 'x'"):
        Archive(archive_of(shape=(10**30,)), "in.npz")["x"]


def test_text_that_is_no_unicode_is_refused():
    assert to_tensor(np.array(["é"], ">U1"), None).tolist() == ["é".encode()]
    with pytest.raises(ValueError, match="no character"):
        to_tensor(np.frombuffer(b"\xff" * 4, "U1"), None)
