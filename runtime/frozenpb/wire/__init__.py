"""What the codec needs of plain Python, because mypyc cannot compile it."""
