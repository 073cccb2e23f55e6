"""Summarises each scalar chart in a TensorBoard event file."""

import argparse
import struct
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from generated.tensorflow.core.framework.summary_fpb import Summary
from generated.tensorflow.core.framework.types_fpb import DataType
from generated.tensorflow.core.util.event_fpb import Event

# A TFRecord is a length and its checksum, the payload, and the payload's checksum.
HEADER = struct.Struct("<Q4x")
FOOTER_SIZE = 4
FLOAT = struct.Struct("<f")


def events(file: BinaryIO) -> Iterator[Event]:
    while header := file.read(HEADER.size):
        size = HEADER.unpack(header)[0] if len(header) == HEADER.size else 0
        record = file.read(size + FOOTER_SIZE)
        if len(record) < size + FOOTER_SIZE:
            raise SystemExit("The file ends in the middle of a record.")
        yield Event.parseFrom(record[:size])


def scalars(event: Event) -> Iterator[tuple[str, float]]:
    for value in event.summary.value:
        match value:
            case Summary.Value(value_case=Summary.Value.ValueCase.SIMPLE_VALUE):
                yield value.tag, value.simple_value
            case Summary.Value(tensor=tensor) if tensor.getFloatValCount() == 1:
                yield value.tag, tensor.getFloatVal(0)
            case Summary.Value(tensor=tensor) if tensor.dtype is DataType.DT_FLOAT:
                if len(tensor.tensor_content) == FLOAT.size:
                    yield value.tag, FLOAT.unpack(tensor.tensor_content)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    charts: dict[str, dict[int, float]] = defaultdict(dict)
    with parser.parse_args().file.open("rb") as file:
        for event in events(file):
            for tag, number in scalars(event):
                charts[tag][event.step] = number
    for tag, points in sorted(charts.items()):
        low, high, last = min(points.values()), max(points.values()), max(points)
        print(f"{tag}: {len(points)} points, {low:.4g} to {high:.4g}", end=", ")
        print(f"{points[last]:.4g} at step {last}")


if __name__ == "__main__":
    main()
