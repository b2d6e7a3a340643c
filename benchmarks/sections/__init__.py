"""Each public function here measures one thing and prints its table."""
