"""The kinds of import. Each is an `Importer` at the top level of any module in this package."""
