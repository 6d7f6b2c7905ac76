"""The subcommands of `pbem`, grouped by subject."""
