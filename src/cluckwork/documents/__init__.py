"""What a farm hands to others: `papers` says what is on each, `pdf` prints, `sharing` sends."""
