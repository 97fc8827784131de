"""The five systems of Luo, Liu and Litman (2016)."""
