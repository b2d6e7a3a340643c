"""The text fields that a model may see, by class, in a module for each area.

Any worker or imported file can write instructions into a note, so a text field is left out of a
reply unless it is listed here. List only names, and text that Cluckwork itself writes. A class's
entry also holds for its subclasses.
"""
