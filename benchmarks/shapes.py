"""The inputs: some made here from a seed, and the corpus if it is at hand."""

import gzip
import random
import shutil
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from google.protobuf import text_format
from google.protobuf.wrappers_pb2 import BytesValue

from .libraries import MAIN, OURS, PARSE, UPB, Schemas

CORPUS = Path(__file__).parents[2] / "shared/corpus"
_WORDS = "salt river copper meadow lantern orbit thistle harbour crème 味噌".split()
_FOREIGN = (
    "соль река медь луг фонарь 塩 川の流れ 銅 草原 提灯 ملح نهر नमक नदी 🌿".split()
)
_WIDE_TYPES = "string", "int32", "double", "int64", "bool"


@dataclass
class Shape:
    name: str
    schemas: Schemas
    type_name: str
    data: bytes
    records: str = "records"  # its long repeated field
    extended: bool = False
    disordered: bool = False

    @cached_property
    def descriptor(self):
        return self.schemas.pool.FindMessageTypeByName(self.type_name)

    @cached_property
    def record_type(self):
        return self.descriptor.fields_by_name[self.records].message_type

    @cached_property
    def google(self):
        return self.parser(UPB)(self.data)

    @cached_property
    def record(self):
        """A record of the median size."""
        records = sorted(getattr(self.google, self.records), key=lambda r: r.ByteSize())
        return records[len(records) // 2]

    @cached_property
    def record_data(self):
        record = self.record
        return _backwards(record) if self.disordered else record.SerializeToString()

    def classes(self, descriptor=None):
        return [
            self.schemas.find(each, descriptor or self.record_type) for each in MAIN
        ]

    def parser(self, library, descriptor=None):
        cls = self.schemas.find(library, descriptor or self.descriptor)
        if library == OURS and self.extended:
            return partial(cls.parseFrom, registry=self.schemas.registry)
        return getattr(cls, PARSE[library])


def _backwards(record):
    """Write a record as a writer that does not sort fields by number might."""
    fields = reversed(record.ListFields())
    return b"".join(type(record)(**{f.name: v}).SerializeToString() for f, v in fields)


def own_schemas(work):
    root = Path(shutil.copytree(Path(__file__).with_name("schemas"), work / "schemas"))
    fields = "".join(f"{_WIDE_TYPES[i % 5]} f{i + 1} = {i + 1};\n" for i in range(500))
    (root / "wide.proto").write_text(
        f'syntax = "proto3"; package bench; message Wide {{\n{fields}}}\n'
        "message Wides { repeated Wide records = 1; string title = 2; }\n"
    )
    return Schemas("own", root, work)


def own_shapes(schemas, seed):
    rng = random.Random(seed)

    def word():
        return f"{rng.choice(_WORDS[:8])}-{rng.randrange(10**4)}"

    def prose(words=_WORDS):
        return " ".join(rng.choices(words, k=rng.randrange(5, 40)))

    def point():
        return {"x": rng.uniform(-90, 90), "y": rng.uniform(-90, 90)}

    def place():
        aliases = [word(), word()]
        return dict(
            name=word(), at=point(), aliases=aliases, people=rng.randrange(10**6)
        )

    def wide():
        values = (
            word,
            lambda: rng.randrange(1, 999),
            rng.random,
            lambda: 2**40,
            lambda: True,
        )
        return {
            f"f{i + 1}": values[i % 5]()
            for i in range(500)
            if i < 1 or rng.random() < 0.5
        }

    makers = {
        "records": (
            "Readings",
            10_000,
            lambda: dict(
                sensor=word(),
                sequence=rng.randrange(10**4),
                quality=rng.randrange(1, 3),
            ),
        ),
        "nested": ("Places", 5_000, place),
        "disordered": ("Places", 5_000, place),
        "choices": (
            "Events",
            5_000,
            lambda: dict(
                id=word(),
                history=rng.choices([1, 2], k=6),
                **rng.choice([{"note": word()}, {"moved": point()}, {"rated": 2}]),
            ),
        ),
        "maps": (
            "Jobs",
            2_000,
            lambda: dict(
                name=word(),
                labels={word(): word() for _ in range(4)},
                stops={i: point() for i in range(2)},
            ),
        ),
        "strings": (
            "Articles",
            500,
            lambda: dict(headline=word(), paragraphs=[prose() for _ in range(8)]),
        ),
        "prose": (
            "Articles",
            300,
            lambda: dict(
                headline=prose(_FOREIGN)[:20],
                paragraphs=[prose(_FOREIGN) for _ in range(8)],
            ),
        ),
        "packed": (
            "SeriesSet",
            100,
            lambda: dict(
                name=word(),
                levels=[rng.random() for _ in range(300)],
                ticks=[rng.randrange(10**7) for _ in range(300)],
            ),
        ),
        "blobs": (
            "Blobs",
            30,
            lambda: dict(name=word(), content=rng.randbytes(30_000)),
        ),
        "required": (
            "Payments",
            5_000,
            lambda: dict(
                reference=word(),
                cents=rng.randrange(10**6),
                payer=dict(name=word(), branch=3),
            ),
        ),
        "extensions": ("Parcels", 5_000, lambda: dict(code=word())),
        "wide": ("Wides", 100, wide),
    }
    for name, (type_name, count, make) in makers.items():
        descriptor = schemas.pool.FindMessageTypeByName(f"bench.{type_name}")
        batch = schemas.find(UPB, descriptor)(
            records=[make() for _ in range(count)], title=name
        )
        if name == "extensions":
            grams, courier = (
                schemas.pool.FindExtensionByName(f"bench.{n}")
                for n in ("grams", "courier")
            )
            for parcel in batch.records:
                parcel.Extensions[grams] = rng.randrange(1, 10**4)
                parcel.Extensions[courier].name = word()
        data = batch.SerializeToString()
        if name == "disordered":
            records = map(_backwards, batch.records)
            data = b"".join(BytesValue(value=r).SerializeToString() for r in records)
        yield Shape(
            name,
            schemas,
            descriptor.full_name,
            data,
            extended=name == "extensions",
            disordered=name == "disordered",
        )


def corpus_schemas(name, work):
    return Schemas(name, CORPUS / name / "schemas", work)


def corpus_shapes(work):
    tensorflow = corpus_schemas("tensorflow", work)
    op_list = tensorflow.find(
        UPB, tensorflow.pool.FindMessageTypeByName("tensorflow.OpList")
    )
    text = (CORPUS / "tensorflow/data/ops.pbtxt").read_text()
    data = text_format.Parse(text, op_list()).SerializeToString()
    yield Shape("tf-ops", tensorflow, "tensorflow.OpList", data, "op")

    meta = tensorflow.pool.FindMessageTypeByName("tensorflow.MetaGraphDef")
    data = (CORPUS / "tensorflow/data/lstm_crf_ner.meta").read_bytes()
    data = tensorflow.find(UPB, meta).FromString(data).graph_def.SerializeToString()
    yield Shape("tf-graph", tensorflow, "tensorflow.GraphDef", data, "node")

    data = gzip.decompress((CORPUS / "pprof/data/large.cpu.pb.gz").read_bytes())
    pprof = corpus_schemas("pprof", work)
    yield Shape("pprof", pprof, "perftools.profiles.Profile", data, "location")
