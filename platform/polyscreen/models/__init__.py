"""Running a trained encoder and predictor. Needs neither RDKit nor a database."""
