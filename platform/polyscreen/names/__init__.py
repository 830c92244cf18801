"""Finding, comparing and resolving polymer names."""
