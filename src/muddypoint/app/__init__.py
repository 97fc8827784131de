"""The local web app of `muddypoint serve`. docs/app.md describes it."""
