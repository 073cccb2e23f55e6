"""Python's habits, arrays, and living beside `_pb2` code."""

import array
import copy
import functools
import math
import multiprocessing
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy
import pytest
from populating import populated
from sample import classic_fpb, modern_fpb
from sample.classic_fpb import Classic, Host, Legacy, Machine
from sample.modern_fpb import Color, Leaf, Lists, Maps, Plain, Tree
from support import SCHEMAS, generate, run, run_program, write_schemas

import frozenpb


def test_keywords_are_checked_as_setters_are():
    for wrong in {"label": None}, {"nope": 1}, {"rings": "12"}:
        with pytest.raises(TypeError):
            Tree(**wrong)
    with pytest.raises(TypeError):
        Tree("positional")
    with pytest.raises(
        ValueError, match="sample.Tree.fruit is a oneof, but got leaf and seeds"
    ):
        Tree(seeds=1, leaf=Leaf())
    with pytest.raises(frozenpb.UninitializedMessageException):
        Machine()


def test_match():
    match Tree(leaf=Leaf(name="oak"), rings=[1, 2]):
        case Tree(fruit_case=Tree.FruitCase.SEEDS):
            found = None
        case Tree(leaf=Leaf(name=name), rings=[_, last]):
            found = name, last
    assert found == ("oak", 2)


@pytest.mark.parametrize(
    "message",
    [
        *map(populated, [Plain, Lists, Maps, Tree, Legacy]),
        Lists(a_double=[math.nan, -math.inf, -0.0]),
        Tree(left=Tree.parseFrom(b"\xf8\x07\x01")),
        Plain.newBuilder().setAColorValue(9).build(),
        Machine.newBuilder().buildPartial(),
        Host.newBuilder().addExtension(Classic.leaves, Leaf(size=1)).build(),
        Legacy.parseFrom(b"\x0a\x01\xff"),
    ],
    ids=lambda message: type(message).__name__,
)
def test_repr_evaluates_back(message):
    assert eval(repr(message), vars(modern_fpb) | vars(classic_fpb)) == message


def test_repr_is_what_one_would_write():
    assert (
        repr(Plain(a_color=Color.RED, a_leaf=Leaf(marks=[1])))
        == "Plain(a_color=Color.RED, a_leaf=Leaf(marks=[1]))"
    )


def test_copies_and_caches():
    leaf = Leaf(name="a")
    assert copy.copy(leaf) is copy.deepcopy([leaf])[0] is leaf
    cached = functools.lru_cache(lambda message: object())
    assert cached(leaf) is cached(Leaf.parseFrom(leaf.toByteArray()))


def test_pickles_cross_processes_without_their_hash():
    from generated.tensorflow.core.util.event_fpb import Event, SessionLog

    log = SessionLog(msg="up")
    sent = {
        Event(session_log=log): SessionLog.SessionStatus.STOP,
        Tree(): Classic.weight,
    }
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(dict, sent).result() == sent
        assert (
            pool.submit(sent.get, Event(session_log=log)).result()
            is SessionLog.SessionStatus.STOP
        )
    assert log.toByteArray() in pickle.dumps(log)
    assert pickle.loads(pickle.dumps(log.toBuilder())).build() == log


NUMBERS = {
    "double": "f8",
    "float": "f4",
    "int32": "i4",
    "int64": "i8",
    "uint32": "u4",
    "uint64": "u8",
    "sint64": "i8",
    "fixed32": "u4",
    "sfixed64": "i8",
    "bool": "?",
}


@pytest.mark.parametrize("name, dtype", NUMBERS.items())
def test_arrays_in_and_out(name, dtype):
    values = (numpy.arange(200) % 7).astype(dtype)
    add, get = f"addAllA{name.title()}", f"getA{name.title()}Buffer"
    builder = getattr(Lists.newBuilder(), add)(values[::-2])
    getattr(builder, add)(values.astype(values.dtype.newbyteorder()))
    built = getattr(builder, add)(values).build()
    expected = [*values[::-2].tolist(), *values.tolist() * 2]
    values[:] = 1
    for message in built, Lists.parseFrom(built.toByteArray()):
        out = numpy.asarray(getattr(message, get)())
        assert (
            out.dtype == dtype and out.tolist() == expected and not out.flags.writeable
        )
        assert numpy.shares_memory(out, numpy.asarray(getattr(message, get)()))
        assert (
            message
            == Lists(**{f"a_{name}": expected})
            == Lists.parseFrom(message.toBuilder().build().toByteArray())
        )
    assert (
        len(getattr(Lists.parseFrom(b""), get)()) == len(getattr(Lists(), get)()) == 0
    )


def test_other_arrays_are_converted_or_refused():
    assert Lists(a_float=numpy.array([0.1, 1e39])).a_float == (
        0.10000000149011612,
        math.inf,
    )
    assert Lists(a_double=numpy.arange(2), a_int32=array.array("h", [-1])).a_int32 == (
        -1,
    )
    for name, wrong, error in [
        ("a_int32", numpy.array([2**31]), ValueError),
        ("a_uint32", numpy.array([-1], "i4"), ValueError),
        ("a_int32", numpy.array([1.0], "f4"), TypeError),
        ("a_int32", numpy.array([True]), TypeError),
        ("a_float", numpy.zeros((2, 2), "f4"), TypeError),
        ("a_double", numpy.array([1j]), TypeError),
        ("a_double", numpy.ma.array([1.0], mask=[True]), TypeError),
    ]:
        with pytest.raises(error, match=name):
            Lists(**{name: wrong})


def test_numpy_scalars():
    plain = Plain(
        a_int32=numpy.int64(3),
        a_float=numpy.float32(0.5),
        a_bool=numpy.True_,
        a_string=numpy.str_("s"),
    )
    assert repr(plain) == "Plain(a_float=0.5, a_int32=3, a_bool=True, a_string='s')"
    for name in "a_int32", "a_double", "a_bytes":
        with pytest.raises(TypeError):
            Plain(**{name: numpy.True_})


def test_two_versions_and_pb2_share_a_process(tmp_path):
    schema = 'syntax = "proto3"; package sample; message Leaf { bytes name = 1; }'
    generate(
        write_schemas(tmp_path / "in", {"modern.proto": schema}), tmp_path / "older"
    )
    run(
        sys.executable,
        "-m",
        "grpc_tools.protoc",
        f"-I{SCHEMAS}",
        f"--python_out={tmp_path}",
        "modern.proto",
    )
    run_program("beside_pb2", folders=[tmp_path])
