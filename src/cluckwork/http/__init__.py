"""What the HTTP adapters share: declared access, bearer checks, bodies and problems."""
