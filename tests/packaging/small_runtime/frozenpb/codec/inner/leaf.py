def number() -> int:
    return 41
