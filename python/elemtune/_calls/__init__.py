"""Calls of single ops on arrays that nothing watches, which the ops and torch.ops share."""
