"""The ops in the dispatcher of PyTorch, with their gradients."""
