"""pytest loads the plugin in every run, even one that uses no message."""

import sys

from frozenpb import pytest_plugin

assert pytest_plugin.pytest_assertrepr_compare(None, "==", 1, 2) is None
loaded = {name for name in sys.modules if name.startswith(("frozenpb", "librt"))}
assert loaded == {"frozenpb", "frozenpb.lazy", "frozenpb.pytest_plugin"}, loaded
print("done")
