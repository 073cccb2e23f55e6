"""Not compiled, so neither the missing package nor the wrong type stops a build."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import not_installed

    wrong: "int | list[not_installed.Thing]" = ""


class Refused(ValueError):
    pass
