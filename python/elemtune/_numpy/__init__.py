"""Running under the ufuncs of NumPy, in a program that has not been changed."""
