"""What JSON and the text format share: names, numbers, escapes and times."""
