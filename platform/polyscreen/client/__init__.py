"""The parts of the Python face. Import `polyscreen.api`."""
