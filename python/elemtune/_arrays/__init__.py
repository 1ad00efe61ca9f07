"""Arrays of NumPy and PyTorch: reading them, their dtypes, and making results."""
