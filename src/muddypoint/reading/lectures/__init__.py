"""Read submission times, and give each row its lecture."""
