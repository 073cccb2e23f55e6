"""A schema with secrets and comments, generated once in each process."""

import os
from pathlib import Path

from support import PACKAGES, generate, import_package

from frozenpb import DynamicMessage

FOLDER = PACKAGES / f"bridged_{os.getpid()}"
_modules = import_package(generate(Path(__file__).with_name("schemas"), FOLDER))
_module = _modules["accounts_fpb"]
Form = _modules["forms_fpb"].Form
Account, Ping, Role = _module.Account, _module.Ping, _module.Role
Swapped, Team, Visit = _module.Swapped, _module.Team, _module.Visit


def dynamic(message):
    return DynamicMessage.newBuilder(message).build()
