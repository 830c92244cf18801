"""Where polymers and values come from: tables, public data sets and literature feeds."""
