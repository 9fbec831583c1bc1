"""The hash functions whose values TensorFlow's ops expose, and that models are therefore trained on."""

import struct

_MASK = (1 << 64) - 1
_K0, _K1, _K2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F
_MURMUR = 0xC6A4A7935BD1E995


def _rotate_right(number: int, shift: int) -> int:
    number &= _MASK
    return (number >> shift | number << 64 - shift) & _MASK


def _shift_mix(number: int) -> int:
    number &= _MASK
    return number ^ number >> 47


def _words(data: bytes) -> tuple[int, ...]:
    """Little-endian words of 64 bits. Bytes that fill none are left out."""
    return struct.unpack_from(f"<{len(data) // 8}Q", data)


def _mix_pair(first: int, second: int, multiplier: int) -> int:
    mixed = _shift_mix((first ^ second) * multiplier)
    return _shift_mix((second ^ mixed) * multiplier) * multiplier & _MASK


def fingerprint64(data: bytes) -> int:
    """FarmHash's Fingerprint64."""
    size = len(data)
    multiplier = _K2 + 2 * size
    if size > 64:
        return _fingerprint_long(data)
    if size > 16:
        return _fingerprint_medium(data, multiplier)
    if size >= 8:
        head, tail = _words(data[:8] + data[-8:])
        head += _K2
        first = _rotate_right(tail, 37) * multiplier + head
        return _mix_pair(first, (_rotate_right(head, 25) + tail) * multiplier, multiplier)
    if size >= 4:
        head, tail = struct.unpack("<2I", data[:4] + data[-4:])
        return _mix_pair(size + (head << 3), tail, multiplier)
    if size:
        return _shift_mix((data[0] + (data[size // 2] << 8)) * _K2 ^ (size + (data[-1] << 2)) * _K0) * _K2 & _MASK
    return _K2


def _fingerprint_medium(data: bytes, multiplier: int) -> int:
    """From 17 to 64 bytes."""
    a, b, d, c = _words(data[:16] + data[-16:])
    a *= _K1 if len(data) <= 32 else _K2
    c *= multiplier
    y = _rotate_right(a + b, 43) + _rotate_right(c, 30) + d * _K2
    z = _mix_pair(y, a + _rotate_right(b + _K2, 18) + c, multiplier)
    if len(data) <= 32:
        return z
    e, f, g, h = _words(data[16:32] + data[-32:-16])
    e, g, h = e * multiplier, (y + g) * multiplier, (z + h) * multiplier
    first = _rotate_right(e + f, 43) + _rotate_right(g, 30) + h
    return _mix_pair(first, e + _rotate_right(f + a, 18) + g, multiplier)


def _mix_half_block(words: tuple[int, ...], a: int, b: int) -> tuple[int, int]:
    a += words[0]
    b = _rotate_right(b + a + words[3], 21)
    total = a + words[1] + words[2]
    return total + words[3] & _MASK, b + _rotate_right(total, 44) + a & _MASK


def _fingerprint_long(data: bytes) -> int:
    """In blocks of 64 bytes. The last one overlaps the one before it, and is mixed a little differently."""
    y = 81 * _K1 + 113
    x, z = 81 * _K2 + _words(data[:8])[0], _shift_mix(y * _K2 + 113) * _K2
    v = w = (0, 0)
    multiplier, weight = _K1, 1
    for start in range(0, len(data), 64):
        is_last = start + 64 >= len(data)
        words = _words(data[-64:] if is_last else data[start : start + 64])
        if is_last:
            multiplier, weight = _K1 + ((z & 0xFF) << 1), 9
            w = w[0] + (len(data) - 1) % 64, w[1]
            v = v[0] + w[0], v[1]
            w = w[0] + v[0], w[1]
        x = _rotate_right(x + y + v[0] + words[1], 37) * multiplier ^ w[1] * weight
        y = _rotate_right(y + v[1] + words[6], 42) * multiplier + v[0] * weight + words[5]
        z = _rotate_right(z + w[0], 33) * multiplier
        v = _mix_half_block(words[:4], v[1] * multiplier, x + w[0])
        w = _mix_half_block(words[4:], z + w[1], y + words[2])
        x, z = z, x
    first = _mix_pair(v[0], w[0], multiplier) + _shift_mix(y) * _K0 + z
    return _mix_pair(first, _mix_pair(v[1], w[1], multiplier) + x, multiplier)


def join_fingerprints(first: int, second: int) -> int:
    """TensorFlow's FingerprintCat64, with which features are crossed."""
    mixed = (first ^ _MURMUR ^ _shift_mix(second * _MURMUR) * _MURMUR) * _MURMUR
    return _shift_mix(_shift_mix(mixed) * _MURMUR)


def hash64(data: bytes) -> int:
    """TensorFlow's Hash64: MurmurHash64A with a seed of its own."""
    state = 0xDECAFCAFFE ^ len(data) * _MURMUR
    for word in _words(data):
        state = (state ^ _shift_mix(word * _MURMUR) * _MURMUR) * _MURMUR & _MASK
    if spare := len(data) % 8:
        state = (state ^ int.from_bytes(data[-spare:], "little")) * _MURMUR
    return _shift_mix(_shift_mix(state) * _MURMUR)


def join_hashes(first: int, second: int) -> int:
    """TensorFlow's Hash64Combine, of numbers that may be negative."""
    first &= _MASK
    return (first ^ second + 0x9E3779B97F4A7800 + (first << 10) + (first >> 4)) & _MASK


def sip_hash(key: tuple[int, int], data: bytes) -> int:
    """SipHash-2-4."""
    starts = struct.unpack(">4Q", b"somepseudorandomlygeneratedbytes")
    a, b, c, d = [(start ^ half) & _MASK for start, half in zip(starts, key * 2)]
    for word in _words(data + bytes(7 - len(data) % 8) + bytes([len(data) % 256])):
        a, b, c, d = _sip_rounds(2, a, b, c, d ^ word)
        a ^= word
    a, b, c, d = _sip_rounds(4, a, b, c ^ 0xFF, d)
    return a ^ b ^ c ^ d


def _sip_rounds(count: int, a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    for _ in range(count):
        for left, right in ((13, 16), (17, 21)):
            a, c = a + b & _MASK, c + d & _MASK
            b, d = _rotate_right(b, 64 - left) ^ a, _rotate_right(d, 64 - right) ^ c
            a, c = c, _rotate_right(a, 32)
    return a, b, c, d
