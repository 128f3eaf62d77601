"""Everything that chooses a move, and the playouts."""
