"""`ishara run`: the pipeline on real hardware, for months."""
