"""The one error that the generator reports to users."""


class GeneratorError(Exception):
    """A schema, option or path that cannot be served. Its text says why."""
