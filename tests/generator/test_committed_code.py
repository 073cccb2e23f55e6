"""The generated code that the repository holds, and its format number."""

import re

import pytest
from generating import frozenpb
from support import (
    PACKAGES,
    ROOT,
)

from frozenpb.gencode import FORMAT
from protoc_gen_frozenpb.well_known import well_known_files


def test_generated_is_up_to_date():
    assert frozenpb(ROOT / "protos", ROOT / "generated", "--grpc", "--check") == 0


def test_the_shipped_types_are_up_to_date():
    def code(text):  # the descriptors differ from one release of protoc to the next
        return text.partition("    descriptor=")[0]

    for name, text in well_known_files([]).items():
        if not re.search("descriptor|features|plugin|api|__init__", name):
            assert code((ROOT / "runtime" / name).read_text()) == code(text)


@pytest.mark.parametrize(
    "number, cure", [(0, "regenerate it"), (FORMAT + 1, "upgrade frozenpb")]
)
def test_another_format_number_names_the_cure(number, cure):
    source = (PACKAGES / "sample/modern_fpb.py").read_text()
    with pytest.raises(
        ImportError, match=f"^old was generated in format {number}.*{cure}"
    ):
        exec(
            source.replace(f"require_format({FORMAT},", f"require_format({number},"),
            {"__name__": "old"},
        )
