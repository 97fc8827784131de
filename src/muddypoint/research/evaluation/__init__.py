"""The experiments of Luo, Liu and Litman (2016), on any annotated corpus."""
