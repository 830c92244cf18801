"""Pretraining the encoder on masked tokens and computed descriptors."""
