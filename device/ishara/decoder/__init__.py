"""From evidence to words: the only place that smooths and decides."""
