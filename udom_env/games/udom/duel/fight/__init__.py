"""One fight, as a sub-game that any of UDOM's games can hold in its state.

Its rules see three records: `Combat` (a file's options and damage tables), a `Bout` (one hero
against one foe) and the `Fight` itself. It pays no reward: it ends in a stage that says how.
"""
