"""A server that logs an Any before it has unpacked one shows no secret."""

import sys

from frozenpb import wkt

sys.path.append(sys.argv[1])
__import__("vault.login_fpb")

packed = wkt.Any(type_url="t/vault.Lock", value=b"\x08\x01\x12\x044711")
assert "[REDACTED]" in str(packed) and "4711" not in str(packed) + repr(packed)
print("done")
