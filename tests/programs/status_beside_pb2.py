"""Our module and Google's share the package google.rpc."""

from google.rpc import status_fpb, status_pb2

ours, theirs = status_fpb.Status(code=5), status_pb2.Status(code=5)
assert ours.toByteArray() == theirs.SerializeToString()
print("done")
