"""The ways to write out anything that has wire bytes."""

from __future__ import annotations

from typing import Final

from ..codec import kinds
from ..codec.streams.sink import value_bytes, write_all
from ..codec.table import Field
from ..errors import wrong_type
from ..streams import files
from ..streams.coded_output import CodedOutputStream

_DELIMITED: Final = Field("message", kinds.BYTES)


class Serializable:
    __slots__ = ()

    def toByteArray(self) -> bytes:
        raise NotImplementedError

    def _deterministic_bytes(self) -> bytes:
        return self.toByteArray()

    def _bytes_for(self, output: object) -> bytes:
        if type(output) is CodedOutputStream:
            return output._bytes_of(self)
        if not hasattr(output, "write"):
            raise wrong_type("output", "a binary file object", output)
        return self.toByteArray()

    def toByteString(self) -> bytes:
        return self.toByteArray()

    def getSerializedSize(self) -> int:
        return len(self.toByteArray())

    def writeTo(self, output: files.Writable | CodedOutputStream) -> None:
        write_all(output, self._bytes_for(output))

    def writeDelimitedTo(self, output: files.Writable | CodedOutputStream) -> None:
        """Write the size and then the bytes, so that more messages can follow."""
        write_all(output, value_bytes(_DELIMITED, self._bytes_for(output)))
