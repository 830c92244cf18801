"""Papers, from the literature services and from exported files."""
