"""The rulesets that ship with pbem. Each is reached only through its `pbem.rulesets` entry point."""
