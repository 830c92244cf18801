"""The endpoints, by subject. Each reads its request, calls an operation and answers."""
