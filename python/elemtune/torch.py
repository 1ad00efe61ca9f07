"""Importing this registers each op with PyTorch as torch.ops.elemtune.NAME, with its gradient."""

from elemtune._reductions import operators as _reductions  # noqa: F401
from elemtune._torch.operators import register_all as _register_all

_register_all()
