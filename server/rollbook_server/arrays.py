"""JSON for a long array, as a far correction has: made in little memory, and an item at a time,
since no other thread runs during one call of the encoder."""

from collections.abc import Iterable

import msgspec

_encode_into = msgspec.json.Encoder().encode_into


def long_array(values: Iterable[object]) -> bytearray:
    array = bytearray(b"[")
    for value in values:
        if len(array) > 1:
            array += b","
        _encode_into(value, array, -1)
    array += b"]"
    return array
