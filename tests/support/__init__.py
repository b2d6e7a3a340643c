"""What the tests share: a database, a running server, and farms with clients."""
