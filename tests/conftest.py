import os
import shutil
import sys

from hypothesis import HealthCheck, settings
from support import PACKAGES, SCHEMAS, generate

_COMMON = {
    "deadline": None,
    "database": None,
    "suppress_health_check": list(HealthCheck),
}
settings.register_profile("quick", max_examples=150, derandomize=True, **_COMMON)
settings.register_profile("long", max_examples=5000, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_configure(config):
    """Generate the package `sample` before the modules that import it are collected."""
    if not hasattr(config, "workerinput"):
        shutil.rmtree(PACKAGES, ignore_errors=True)
        generate(SCHEMAS, PACKAGES / "sample", "--grpc")
    sys.path.append(str(PACKAGES))
