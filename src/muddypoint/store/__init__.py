"""The folder of Parquet tables that a run updates. docs/store.md describes the format and the rules.

`updating` takes every command through the same steps:

1. `inbox` lists the inputs, and `intake` reads those that have changed.
2. `withholding` and `forgotten` keep out what must not be stored.
3. `filing` saves the rest as `readings`, and lists them in the `history`. `moving` and `renumbering`
   recognise renamed files, and `terms` keeps a course's terms apart.
4. `deriving` finds the courses whose tables are out of date.
5. `planning` turns a course's readings into its `answers`, each once, and picks the groups to summarize.
6. `committing` applies the `corrections`, and writes the `tables`.

A **reading** is what one version of one file gave one course. A file's **place** is its encrypted path, and
its **source** is its name in the tables. A **mark** is a short keyed digest of a text.
"""
