"""Training for name normalization: the published method, and our scorer."""
