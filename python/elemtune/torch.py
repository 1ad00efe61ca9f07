"""Importing this registers each op with PyTorch as torch.ops.elemtune.NAME, with its gradient."""

from elemtune._ops.op import _by_number
from elemtune._torch.operators import register as _register

for _number in list(_by_number):
    _register(_number)
