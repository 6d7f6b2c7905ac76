"""Benchmarks, fuzzers, the fault harness and release chores. The Makefile runs each."""
