"""A language model names the issues and lists the answers behind each. The counting stays here."""
