"""Printing a document with Typst, in a process of its own."""
