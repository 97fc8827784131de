"""The highlighting scheme: Word sheets written from a store, and read back into a corpus."""
