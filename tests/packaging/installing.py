"""Builds and installs the distributions as users do, outside the checkout."""

import shutil
import sys
import sysconfig

from support import run, skip_unless

NO_COMPILER = {"CC": "no-such-compiler", "FROZENPB_CODEC": ""}

needs_compiler = skip_unless(
    shutil.which(sysconfig.get_config_var("CC").split()[0]), "needs a C compiler"
)


def new_environment(folder):
    """Return the folder of its programs."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    return folder / "bin"


def pip(tools, *arguments, **keywords):
    command = sys.executable, "-m", "pip", "--python", tools / "python"
    return run(*command, *arguments, **keywords)


def install(tools, *requirements, env=None):
    """Leave the codec to the default, whichever way these tests themselves run."""
    flags = "--quiet", "--no-compile"
    pip(tools, "install", *flags, *requirements, env=env or {"FROZENPB_CODEC": ""})
