"""Many texts at once: workers, a Dask cluster, the journal, and rows of results."""
