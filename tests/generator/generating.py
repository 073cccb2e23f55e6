"""What the generator's tests share."""

from support import write_schemas

from protoc_gen_frozenpb import cli

HEAD = 'syntax = "proto3";\n'
SHOP = {
    "base/money.proto": HEAD + "package base; message Money { int64 cents = 1; }",
    "base/marks.proto": HEAD
    + 'import "google/protobuf/descriptor.proto"; extend google.protobuf.FieldOptions { string unit = 5000; }',
    "shop/order.proto": HEAD
    + 'import "base/money.proto"; import "base/marks.proto"; import "google/protobuf/duration.proto"; message Order { base.Money total = 1 [(unit) = "EUR"]; google.protobuf.Duration wait = 2; } service Till { rpc Pay(Order) returns (base.Money); }',
}


def write_shop(folder):
    return write_schemas(folder / "my schémas=1", SHOP)


def tree(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.py")
    }


def frozenpb(root, out, *arguments):
    return cli.main(["generate", "-I", str(root), "-o", str(out), *arguments])
