"""What spans the whole book: farm set-up, history, allowed moves and verification."""
