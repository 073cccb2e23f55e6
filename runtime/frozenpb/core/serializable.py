"""The ways to write out anything that has wire bytes."""

from __future__ import annotations

from ..errors import wrong_type
from ..streams import files
from ..streams.coded_output import CodedOutputStream
from ..streams.primitives import varint_bytes


class Serializable:
    __slots__ = ()

    def toByteArray(self) -> bytes:
        raise NotImplementedError

    def _deterministic_bytes(self) -> bytes:
        return self.toByteArray()

    def _bytes_for(self, output: object) -> bytes:
        if type(output) is CodedOutputStream and output.isSerializationDeterministic():
            return self._deterministic_bytes()
        if not hasattr(output, "write"):
            raise wrong_type("output", "a binary file object", output)
        return self.toByteArray()

    def toByteString(self) -> bytes:
        return self.toByteArray()

    def getSerializedSize(self) -> int:
        return len(self.toByteArray())

    def writeTo(self, output: files.Writable | CodedOutputStream) -> None:
        files.write_all(output, self._bytes_for(output))

    def writeDelimitedTo(self, output: files.Writable | CodedOutputStream) -> None:
        """Write the size and then the bytes, so that more messages can follow."""
        data = self._bytes_for(output)
        files.write_all(output, varint_bytes(len(data)) + data)
