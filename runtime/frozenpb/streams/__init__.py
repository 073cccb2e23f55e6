"""Binary file objects, and Java's coded streams over them."""
