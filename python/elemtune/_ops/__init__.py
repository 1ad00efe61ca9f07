"""Single ops, as callables."""
