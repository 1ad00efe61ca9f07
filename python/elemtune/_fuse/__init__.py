"""The decorator that runs a function's elementwise work in few passes."""
