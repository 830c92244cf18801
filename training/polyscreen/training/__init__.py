"""Everything that fits a model, and evaluation."""
