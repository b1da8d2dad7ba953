"""Ishara's desktop trainer: from recordings to an int8 pack."""
