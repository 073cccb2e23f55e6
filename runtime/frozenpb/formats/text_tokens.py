"""The text parser's exceptions. Stored pickles name this module."""


class ParseException(ValueError):
    """Text that is not a valid message. Lines and columns count from 1."""

    def __init__(self, line: int, column: int, description: str) -> None:
        super().__init__(line, column, description)
        self.line = line
        self.column = column
        self._description = description

    def __str__(self) -> str:
        return f"{self.line}:{self.column}: {self._description}"

    def getMessage(self) -> str:
        return str(self)

    def getLine(self) -> int:
        return self.line

    def getColumn(self) -> int:
        return self.column


class UnknownFieldParseException(ParseException):
    unknown_field = ""

    def getUnknownField(self) -> str:
        return self.unknown_field
