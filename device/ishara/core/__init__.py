"""The values that pass between the stages, and the pipeline that joins them."""
