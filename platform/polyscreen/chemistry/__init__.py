"""Repeat units: identity, copolymers, monomers, substructures and generation."""
