"""Tables, bulk writes, jobs and searches: all the SQL."""
