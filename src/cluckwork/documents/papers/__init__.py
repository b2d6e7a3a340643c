"""What each kind of document says, read from the books."""
