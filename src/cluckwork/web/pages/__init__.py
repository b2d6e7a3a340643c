"""The farm's pages, a module for each section."""
