"""Sets elemtune beside MKL VML, SLEEF, glibc, PyTorch and NumPy. Start it with bench/peers/run."""
