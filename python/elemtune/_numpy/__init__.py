"""Running under the ufuncs of NumPy, in a program that has not been changed.

These modules are loaded before that program starts. Once a module is in sys.modules, it hides the
program's own file of that name. So they import only what Python itself has loaded by then, and none
of the rest of elemtune.
"""
