"""The papers' systems and the means to compare summarizers. No default run needs them."""
