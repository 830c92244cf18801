"""The properties of polymers, their units, and bounds on them."""
