"""Witnessing the dice, as docs/proofs.md specifies."""
