"""The packs that ship with Ishara, one a folder."""
