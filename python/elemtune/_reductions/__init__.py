"""The reductions: their functions, and their operators and gradients for PyTorch."""
