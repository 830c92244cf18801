"""The operations, each written once for every face."""
